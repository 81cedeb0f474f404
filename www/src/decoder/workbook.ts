// Fetches the reader of workbooks. A classic script needs no connection that the policy forbids, and runs from disk.

import { EdgeflakeError } from "../../../js/src/error.js";
import { checkSize } from "../../../js/src/inspect/files.js";
import type * as reader from "../../../js/src/inspect/workbook.js";
import { h } from "../dom.js";

const FILE = "workbook.js";

interface Host {
  edgeflakeWorkbook?: typeof reader;
  trustedTypes?: {
    createPolicy(name: string, rules: { createScriptURL(): string }): { createScriptURL(url: string): string };
  };
}

const host = globalThis as Host;

export async function workbookText(bytes: Uint8Array): Promise<string> {
  if (!host.edgeflakeWorkbook) {
    const script = h("script", "");
    script.src =
      host.trustedTypes?.createPolicy("workbook", { createScriptURL: () => FILE }).createScriptURL(FILE) ?? FILE;
    await new Promise((resolve) => {
      script.onload = script.onerror = resolve;
      document.head.append(script);
    });
  }
  if (host.edgeflakeWorkbook) {
    const parts = host.edgeflakeWorkbook.workbookText(bytes);
    checkSize(parts.reduce((length, part) => length + part.length, 0));
    return parts.join("");
  }
  throw new EdgeflakeError(
    "UNAVAILABLE",
    `the reader of workbooks, ${FILE}, did not load; try again, or save the sheet as CSV`,
  );
}
