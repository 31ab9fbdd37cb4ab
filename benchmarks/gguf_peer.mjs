// Prints @huggingface/gguf's best CPU time for a file, in seconds, and the values that it counted.
import { createRequire } from "node:module";

const { gguf } = createRequire(`${process.cwd()}/`)("@huggingface/gguf");
const [path, rounds] = process.argv.slice(2);
let best = Infinity;
let values = 0;
for (let round = 0; round < Number(rounds); round++) {
  const start = process.cpuUsage();
  const { parameterCount } = await gguf(path, {
    allowLocalFile: true,
    computeParametersCount: true,
  });
  const { user, system } = process.cpuUsage(start);
  best = Math.min(best, (user + system) / 1e6);
  values = parameterCount;
}
console.log(JSON.stringify([best, values]));
