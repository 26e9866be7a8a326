module.exports = (n) => n * 2;
module.exports.extra = 1;
