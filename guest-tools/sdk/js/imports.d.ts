// The imports of wit/world.wit, for editors and tsc.
/// <reference lib="esnext.disposable" />

declare module "scenegate:plugin/editor@1.1.0" {
  export function call(tool: string, params: string): string;
}

declare module "wasi:cli/stderr@0.2.12" {
  export function getStderr(): { blockingWriteAndFlush(contents: Uint8Array): void };
}

declare module "wasi:config/store@0.2.0-rc.1" {
  export function getAll(): [string, string][];
}

declare module "wasi:keyvalue/store@0.2.0-draft" {
  export function open(identifier: string): {
    get(key: string): Uint8Array | null;
    set(key: string, value: Uint8Array): void;
    delete(key: string): void;
    listKeys(cursor: bigint | null): { keys: string[]; cursor: bigint | null };
  };
}

declare module "wasi:http/types@0.2.12" {
  export type Variant = { tag: string; val?: unknown };

  export class Fields {
    static fromList(entries: [string, Uint8Array][]): Fields;
    entries(): [string, Uint8Array][];
  }

  export class OutgoingRequest {
    constructor(headers: Fields);
    setMethod(method: Variant): void;
    setScheme(scheme: Variant): void;
    setAuthority(authority: string): void;
    setPathWithQuery(path: string): void;
    body(): OutgoingBody;
  }

  export class OutgoingBody {
    static finish(body: OutgoingBody, trailers: null): void;
    write(): Disposable & { blockingWriteAndFlush(contents: Uint8Array): void };
  }

  export interface IncomingResponse extends Disposable {
    status(): number;
    headers(): Disposable & Fields;
    consume(): Disposable & { stream(): Disposable & { blockingRead(length: bigint): Uint8Array } };
  }
}

declare module "wasi:http/outgoing-handler@0.2.12" {
  import type { IncomingResponse, OutgoingRequest, Variant } from "wasi:http/types@0.2.12";

  export function handle(request: OutgoingRequest, options: null): Disposable & {
    subscribe(): Disposable & { block(): void };
    get(): { val: { tag: "ok"; val: IncomingResponse } | { tag: "err"; val: Variant } };
  };
}
