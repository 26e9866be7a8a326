export const size = 2;
export default { kind: "default" };
