/** What each policy.js defines. It returns an action or its short name, and `random` goes from 0 up to 1. */
type Policy = (observation: any, legalActions: any[], random: () => number) => object | string | number | undefined;
