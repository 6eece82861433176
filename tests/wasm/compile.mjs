// usage: node compile.mjs MODULE SOURCE OUTPUT ARGUMENTS...
import { readFileSync, writeFileSync } from "node:fs";

const [module, source, output, ...flags] = process.argv.slice(2);
const { instance } = await WebAssembly.instantiate(readFileSync(module));
const { memory, resize, length, compile } = instance.exports;

// A call may grow the memory, which detaches earlier views of it.
function buffer(size) {
  const address = resize(size) >>> 0;
  return Buffer.from(memory.buffer, address, size);
}

const request = Buffer.concat([Buffer.from(flags.join(" ") + "\n"), readFileSync(source)]);
buffer(request.length).set(request);
if (!compile()) throw new Error(buffer(length()).toString());
writeFileSync(output, buffer(length()));
