import { useEffect, useRef, useState } from "preact/hooks";
import { errorText, getText, type Params } from "../../api/client";
import { retry } from "../../state/capture";
import { generation } from "../../state/view";

export interface Report<T> {
  /** The latest answer. It stays while the next one loads, so that a panel does not blink. */
  answer: { data: T; params: Params } | null;
  error: string | null;
  /** True while the answer is for other parameters than the current ones. */
  loading: boolean;
  retry: () => void;
}

// Dragging a range or typing changes the question far more often than is worth asking it.
const MIN_INTERVAL_MS = 150;

/** Asks the server for a report, and again when `params` or the capture change. Null asks nothing. */
export function useReport<T>(
  route: string,
  params: Params | null,
  parse: (json: string) => T = JSON.parse,
): Report<T> {
  const [attempt, setAttempt] = useState(0);
  const question = JSON.stringify([route, params, attempt]);
  const [state, setState] = useState<Pick<Report<T>, "answer" | "error"> & { question: string }>({
    answer: null,
    error: null,
    question: "",
  });
  const lastAskedMs = useRef(Number.NEGATIVE_INFINITY);

  useEffect(() => {
    if (!params) return;
    const asked = params;
    const abort = new AbortController();
    let busy = true;
    let askedGeneration = generation.peek();

    // A growing capture never cancels a request, or one slower than the poll would never finish.
    async function ask() {
      busy = true;
      do {
        askedGeneration = generation.peek();
        lastAskedMs.current = performance.now();
        const result = await getText(route, asked, abort.signal)
          .then(parse)
          .then(
            (data) => ({ answer: { data, params: asked }, error: null }),
            (failure) => ({ answer: null, error: errorText(failure) }),
          );
        if (abort.signal.aborted) return;
        setState({ ...result, question });
      } while (askedGeneration !== generation.peek());
      busy = false;
    }

    const waitMs = Math.max(0, lastAskedMs.current + MIN_INTERVAL_MS - performance.now());
    const timer = setTimeout(ask, waitMs);
    const unsubscribe = generation.subscribe((current) => {
      if (!busy && current !== askedGeneration) void ask();
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
      abort.abort();
    };
  }, [question]);

  const loading = state.question !== question;
  return {
    answer: state.answer,
    error: loading ? null : state.error,
    loading,
    retry: () => {
      setAttempt(attempt + 1);
      retry();
    },
  };
}
