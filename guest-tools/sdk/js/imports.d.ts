// The imports of wit/world.wit, for editors and tsc.

declare module "scenegate:plugin/editor@1.0.0" {
  export function call(tool: string, params: string): string;
}

declare module "wasi:cli/stderr@0.2.12" {
  export function getStderr(): { blockingWriteAndFlush(contents: number[]): void };
}
