exports.default = "the default";
exports.other = "another";
