import { defaults } from "./runner";

type Behaviour = (this: any, ...args: any[]) => any;

const spies: { mockClear(): unknown; mockReset(): unknown; mockRestore(): unknown }[] = [];

function fn(behaviour?: Behaviour, restore?: () => void) {
  let next: Behaviour[] = [];
  const mock = { calls: [] as any[][] };
  const chain =
    <A extends unknown[]>(change: (...args: A) => unknown) =>
    (...args: A): any => (change(...args), spy);
  function call(this: unknown, ...args: any[]): any {
    mock.calls.push(args);
    return (next.shift() ?? behaviour)?.apply(this, args);
  }
  const reset = () => ([mock.calls, next, behaviour] = [[], [], undefined]);
  const spy = Object.assign(call, {
    mock,
    mockImplementation: chain((always: Behaviour) => (behaviour = always)),
    mockImplementationOnce: chain((once: Behaviour) => next.push(once)),
    mockReturnValue: chain((value: unknown) => (behaviour = () => value)),
    mockReturnValueOnce: chain((value: unknown) => next.push(() => value)),
    mockResolvedValue: chain((value: unknown) => (behaviour = async () => value)),
    mockRejectedValue: chain((error: unknown) => (behaviour = () => Promise.reject(error))),
    mockClear: chain(() => (mock.calls = [])),
    mockReset: chain(reset),
    mockRestore: chain(() => restore?.()),
  });
  spies.push(spy);
  return spy;
}

function absent(name: string): () => never {
  return () => {
    const hint = name.includes("Modules") ? "; runProgram runs the program afresh each time" : "";
    throw new Error(`jest.${name} is not available in Cairn${hint}`);
  };
}

export const jest = {
  fn: (behaviour?: Behaviour) => fn(behaviour),
  spyOn(object: any, method: string) {
    const original = object[method];
    const spy = fn(original, () => (object[method] = original));
    object[method] = spy;
    return spy;
  },
  clearAllMocks: () => spies.forEach((spy) => spy.mockClear()),
  resetAllMocks: () => spies.forEach((spy) => spy.mockReset()),
  restoreAllMocks: () => [...spies].reverse().forEach((spy) => spy.mockRestore()),
  setTimeout: (milliseconds: number) => void (defaults.timeout = milliseconds),
  ...Object.fromEntries(
    ["mock", "doMock", "resetModules", "isolateModules", "requireActual", "useFakeTimers"].map((name) => [
      name,
      absent(name),
    ]),
  ),
};
