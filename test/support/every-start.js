// Steps, strengths and records by trying every start. It shares no code with the product.

/** For each start below `below`, at most 2^26: its steps, its strength, and the records of each kind. */
export function everyStart(below) {
  const [steps, strength] = [new Uint16Array(below), new Int16Array(below)];
  const [delay, path, lowestWith] = [[1], [1], [1]];
  let highest = 1;
  for (let n = 2; n < below; n++) {
    let [x, odd, halvings, peak] = [n, 0, 0, n];
    // Every value stays below 2^46, so doubles are exact.
    for (; x >= n; halvings++) {
      const half = Math.floor(x / 2);
      if (x === 2 * half) x = half;
      else {
        x += half + 1;
        odd++;
        if (2 * x > peak) peak = 2 * x;
      }
    }
    steps[n] = odd + halvings + steps[x];
    strength[n] = 5 * odd - 3 * halvings + strength[x];
    lowestWith[steps[n]] ??= n;
    if (steps[n] > steps[delay.at(-1)]) delay.push(n);
    if (peak > highest) path.push(n);
    highest = Math.max(highest, peak);
  }
  return { steps, strength, records: { delay, path, class: lowestWith.filter(Boolean) } };
}
