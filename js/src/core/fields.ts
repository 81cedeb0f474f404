/** Names the fields among an ID's parts, where they start at index 2. */
export type FieldNamer = (parts: Float64Array) => Record<string, number>;

/** A literal is built several times sooner than an object whose names vary, so the commonest layouts have one. */
const LITERALS: Record<string, FieldNamer> = {
  "time,datacenter,machine,sequence": (p) => ({ time: p[2], datacenter: p[3], machine: p[4], sequence: p[5] }),
  "time,datacenter,worker,sequence": (p) => ({ time: p[2], datacenter: p[3], worker: p[4], sequence: p[5] }),
  "time,worker,process,sequence": (p) => ({ time: p[2], worker: p[3], process: p[4], sequence: p[5] }),
  "time,node,sequence": (p) => ({ time: p[2], node: p[3], sequence: p[4] }),
};

export function fieldNamer(names: string[]): FieldNamer {
  return (
    LITERALS[names.join()] ??
    ((parts) => {
      const fields: Record<string, number> = {};
      for (let index = 0; index < names.length; index++) fields[names[index]] = parts[2 + index];
      return fields;
    })
  );
}
