type Value = string | number | boolean | null | undefined;

/** Options of a route. An array repeats its option; null, undefined and false leave it out. */
export type Params = Record<string, Value | readonly Value[]>;

/** A failed request. `status` is 0 if the server did not answer. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
    this.name = "ApiError";
  }
}

function routeUrl(route: string, params: Params): string {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries(params)) {
    for (const value of [values].flat()) {
      if (value === null || value === undefined || value === false) continue;
      query.append(name, value === true ? "1" : String(value));
    }
  }
  return `api/v1/${route}${query.size > 0 ? `?${query}` : ""}`;
}

async function request(
  route: string,
  params: Params,
  signal?: AbortSignal,
  method = "GET",
): Promise<Response> {
  let response: Response;
  try {
    response = await fetch(routeUrl(route, params), { signal, method });
  } catch (error) {
    if (signal?.aborted) throw error;
    throw new ApiError("The server does not answer. Is tickline view still running?", 0);
  }
  if (response.ok) return response;
  const body: { error?: string } | null = await response.json().catch(() => null);
  throw new ApiError(body?.error ?? `The server answered ${response.status}.`, response.status);
}

export async function getJson<T>(
  route: string,
  params: Params = {},
  signal?: AbortSignal,
): Promise<T> {
  return (await request(route, params, signal)).json();
}

export async function getText(route: string, params: Params, signal: AbortSignal): Promise<string> {
  return (await request(route, params, signal)).text();
}

export async function getBytes(route: string, params: Params): Promise<ArrayBuffer> {
  return (await request(route, params)).arrayBuffer();
}

export async function post(route: string, params: Params): Promise<void> {
  await request(route, params, undefined, "POST");
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
