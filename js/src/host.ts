/** Whether this is workerd, where isolates share a configuration and the clock moves only between I/O. */
export const inWorkerd: boolean = "WebSocketPair" in globalThis;
