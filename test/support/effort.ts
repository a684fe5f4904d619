/** CI sets this. The tests then try many more cases. */
export const isThorough = Boolean(process.env.AGY_GLANCE_THOROUGH);

/** How many of so many seeded cases to try. */
export const cases = (thorough: number) => (isThorough ? thorough : Math.ceil(thorough / 5));
