export { workbookText } from "../src/inspect/workbook.js";
