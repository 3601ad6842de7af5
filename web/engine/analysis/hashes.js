export { termHash } from "./terms.js";
