// The connection on the standard streams, with the rules of the protocol that its library leaves to the server.
import { type Connection, createConnection, ErrorCodes, Message, ResponseError } from "vscode-languageserver/node";
import { StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import { harmless } from "../ide/harmless";

/** It ends the process on `exit`, at the end of its input, after a broken header, and when the client's process is gone. */
export function connect(): Connection {
  const [reader, writer] = [new StreamMessageReader(process.stdin), new StreamMessageWriter(process.stdout)];
  let stage: "new" | "serving" | "shut down" = "new";
  const refuse = (id: number | string | null, code: number, text: string) => {
    const response = { jsonrpc: "2.0", id, error: new ResponseError(code, text).toJson() };
    return writer.write(response);
  };

  reader.onError((error) => {
    // A body that is no JSON has a known length. After a broken header, nobody can tell where the next message starts.
    if (error instanceof SyntaxError) return void refuse(null, ErrorCodes.ParseError, error.message);
    const message = harmless(error.message.split("\n")[0]);
    process.stderr.write(`krait: The client sent a broken header, so the server ends: ${message}\n`, () => process.exit(1));
  });
  for (const event of ["end", "close"]) process.stdin.on(event, () => process.exit(stage === "shut down" ? 0 : 1));

  return createConnection(reader, writer, {
    messageStrategy: {
      handleMessage(message, next) {
        if (Message.isNotification(message)) return stage === "serving" || message.method === "exit" ? next(message) : undefined;
        if (!Message.isRequest(message)) return next(message);
        const { id, method } = message;
        if (stage === "shut down") return refuse(id, ErrorCodes.InvalidRequest, "The server has been shut down.");
        if (stage === "new" && method !== "initialize")
          return refuse(id, ErrorCodes.ServerNotInitialized, "Send initialize first.");
        stage = method === "shutdown" ? "shut down" : "serving";
        return next(message);
      },
    },
  });
}
