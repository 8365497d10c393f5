/** Names longer than this are not typing slips, and comparing them would cost their length squared. */
const LONGEST_NAME = 80;

const fold = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, "");

/** Two letters swapped count as one edit. */
function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  let above = row;
  for (let i = 0; i < from.length; i++) {
    const twoAbove = above;
    above = row;
    row = [i + 1];
    for (let j = 0; j < to.length; j++) {
      const replace = (above[j] as number) + (from[i] === to[j] ? 0 : 1);
      const swap = from[i] === to[j - 1] && from[i - 1] === to[j] ? (twoAbove[j - 1] as number) + 1 : replace;
      row.push(Math.min(replace, swap, (above[j + 1] as number) + 1, (row[j] as number) + 1));
    }
  }
  return row[to.length] as number;
}

/** The candidate that `name` was most likely meant to be, if any is close. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const typed = fold(name);
  let best: string | undefined;
  let bestShare = 0.51;
  for (const candidate of candidates) {
    if (candidate.length > LONGEST_NAME) continue;
    const known = fold(candidate);
    const share = editDistance(typed, known) / Math.max(typed.length, known.length, 1);
    if (share < bestShare) [best, bestShare] = [candidate, share];
  }
  return best;
}

/** ` Did you mean "x"?`, or nothing when no candidate is close. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const match = nearest(name, candidates);
  return match === undefined ? "" : ` Did you mean ${JSON.stringify(match)}?`;
}
