// Loaded with --import, this sets a server's clock back by EARLIER_MS, and the times of its files with it.
import fs from "node:fs";

const by = Number(process.env.EARLIER_MS);
const Real = Date;
globalThis.Date = class extends Real {
  constructor(...args) {
    super(...(args.length > 0 ? args : [Real.now() - by]));
  }

  static now() {
    return Real.now() - by;
  }
};

const { stat } = fs.promises;
fs.promises.stat = async (...args) => {
  const stats = await stat(...args);
  for (const name of ["atime", "mtime", "birthtime"]) stats[name] = new Real(stats[`${name}Ms`] - by);
  return stats;
};
