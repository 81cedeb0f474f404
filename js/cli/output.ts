import { EXIT, Failure } from "./command.js";

/** The reader has all that it wants, as after `| head`. */
export class ClosedPipe extends Error {}

// Each write reports its own error, and one without a listener would also end the process with a stack trace.
process.stdout.on("error", () => {});

/** Writes to standard output, and waits until the reader has taken it. */
export function print(text: string | Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error) => {
      if (!error) resolve();
      else if ((error as NodeJS.ErrnoException).code === "EPIPE") reject(new ClosedPipe());
      else reject(new Failure(EXIT.failed, `cannot write the output: ${error.message}`));
    });
  });
}
