// Node's modules that take milliseconds to load, and that most refreshes never need.

export const childProcess = () => require('node:child_process') as typeof import('node:child_process');
export const os = () => require('node:os') as typeof import('node:os');

/** Milliseconds by a clock that never jumps. `performance.now` would load a module for it. */
export const elapsed = () => process.uptime() * 1000;
