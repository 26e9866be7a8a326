module.exports = (text) => `legacy ${text}`;
