// Solves the linear program of `training/diagnosis/linear_program.py` with HiGHS, the solver that scipy uses.

/** @param {any} highs @param {number[]} gain @param {number[][]} constraints @returns {number[]} empty if it fails */
export function maximise(highs, gain, constraints) {
  const sum = (row) =>
    row.map((factor, n) => `${factor < 0 ? "-" : "+"} ${Math.abs(factor)} x${n}`).join("\n ");
  const lines = [
    ["Maximize", `gain: ${sum(gain)}`],
    ["Subject To", ...constraints.map((row, n) => `c${n}: ${sum(row)} <= 0`)],
    ["Bounds", ...gain.map((_, n) => `-1 <= x${n} <= 1`), "End"],
  ];
  const options = { output_flag: false, presolve: "off", simplex_iteration_limit: 50 * gain.length };
  const { Status, Columns } = highs.solve(lines.flat().join("\n"), options);
  return Status === "Optimal" ? gain.map((_, n) => Columns[`x${n}`].Primal) : [];
}
