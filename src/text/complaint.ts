/** Starts the line that is printed in place of the bar. `init` and `doctor` know a broken bar by it. */
export const COMPLAINT_PREFIX = 'agy-glance: ';
