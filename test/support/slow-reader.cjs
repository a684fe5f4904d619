// Loaded before the worker. It holds the reader at the worst moment: when it has checked its lock and is about to append
// to the record. It goes on once the test has made the file `go`.
const fs = require('node:fs');

const { appendFileSync } = fs;
const pause = (span) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, span);

if (process.argv[2]?.endsWith('reader.json')) {
  fs.appendFileSync = (...args) => {
    fs.writeFileSync(`${process.env.HOME}/held`, 'held');
    for (let count = 0; count < 3000 && !fs.existsSync(`${process.env.HOME}/go`); count++) pause(10);
    return appendFileSync(...args);
  };
}
