const { Thing } = require("../fixtures");

new Thing("old").arn.apply(() => {
  throw new Error("on purpose");
});
