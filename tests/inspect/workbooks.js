// Small xlsx files, written as spreadsheets write them.

import { strToU8, zipSync } from "fflate";

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** By index: general, a time, a percentage, the reader's own date and time, and a day in German. */
const STYLES = `<numFmts><numFmt numFmtId="164" formatCode="dd&quot;.&quot;mm&quot;.&quot;yyyy"/></numFmts>
<cellStyleXfs><xf numFmtId="9"/></cellStyleXfs><cellXfs>${[0, 20, 9, 22, 164].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs>`;

/** Each sheet is a list of rows. A cell is text, `{ number, style, type }` with the value to store, or null. */
export function workbook(sheets, padding = "") {
  const strings = [];
  const cell = (value, place) => {
    if (value === null) return "";
    if (value.number)
      return `<c r="${place}" s="${value.style ?? 0}" t="${value.type ?? "n"}"><v>${value.number}</v></c>`;
    return `<c r="${place}" t="s"><v>${strings.push(value.replaceAll("&", "&amp;").replaceAll("<", "&lt;")) - 1}</v></c>`;
  };
  const row = (cells, at) =>
    `<row r="${at + 1}">${cells.map((value, column) => cell(value, "ABCDEFGH"[column] + (at + 1))).join("")}</row>`;
  const each = (item) => sheets.map((_, index) => item(index + 1)).join("");
  const relation = (id, type, target) => `<Relationship Id="${id}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  const parts = {
    ...Object.fromEntries(
      sheets.map((rows, index) => [
        `xl/worksheets/sheet${index + 1}.xml`,
        `<worksheet ${MAIN}><sheetData>${rows.map(row).join("")}${padding}</sheetData></worksheet>`,
      ]),
    ),
    "xl/sharedStrings.xml": `<sst ${MAIN}>${strings.map((text) => `<si><t>${text}</t></si>`).join("")}</sst>`,
    "xl/styles.xml": `<styleSheet ${MAIN}>${STYLES}</styleSheet>`,
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${each(
      (nth) => `<sheet name="Sheet${nth}" sheetId="${nth}" r:id="rId${nth}"/>`,
    )}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((nth) =>
      relation(`rId${nth}`, "worksheet", `worksheets/sheet${nth}.xml`),
    )}${relation("strings", "sharedStrings", "sharedStrings.xml")}</Relationships>`,
  };
  const files = Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]);
  return Buffer.from(zipSync(Object.fromEntries(files), { level: 1 }));
}

/** An ID as text, one as a number that no double holds, and one that Excel has cut. */
export const TWEETS = workbook([
  [
    ["tweet_id", "text"],
    ["1585841080431321088", "two\nlines, é"],
    [{ number: "1440715691217219587" }, null],
    [{ number: "1.51948076174901E+18" }, "=1+1"],
  ],
  [["guild_id"], ["175928847299117063"]],
]);
