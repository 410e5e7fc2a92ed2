import "./app.css";
import type { ComponentChildren } from "preact";
import { FrameBar } from "../frames/FrameBar";
import { Panels } from "../panels/Panels";
import { failure, retry, status } from "../state/capture";
import { showsTransactions } from "../state/page";
import { captureNumber, layout } from "../state/view";
import { Timeline } from "../timeline/Timeline";
import { TransactionsPage } from "../transactions/TransactionsPage";
import { BottomPane } from "./BottomPane";
import { Help } from "./Help";
import { Icon } from "./Icon";
import { Toolbar } from "./Toolbar";

function Notice({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="app-notice" role="status">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

function RetryButton() {
  return (
    <button type="button" class="retry" onClick={retry}>
      Try again
    </button>
  );
}

function EmptyCapture() {
  return status.value?.live ? (
    <Notice title="Waiting for the first events">
      <p>The program is being recorded. Its zones appear here as they arrive.</p>
    </Notice>
  ) : (
    <Notice title="This capture is empty">
      <p>
        It has no zones, frames, plots or messages. Check that the program uses <code>TL_ZONE</code>{" "}
        and was built without <code>TICKLINE_DISABLE</code>.
      </p>
    </Notice>
  );
}

function TimelinePage() {
  return (
    <>
      {layout.value?.lanes.length === 0 ? (
        <EmptyCapture />
      ) : (
        <>
          <FrameBar />
          <Timeline />
        </>
      )}
      <BottomPane>
        <Panels />
      </BottomPane>
    </>
  );
}

function Content() {
  if (!layout.value) {
    if (!failure.value) return <Notice title="Opening the capture…" />;
    return (
      <Notice title="The capture could not be opened">
        <p>{failure.value}</p>
        <RetryButton />
      </Notice>
    );
  }
  return (
    <>
      {showsTransactions.value ? <TransactionsPage key={captureNumber.value} /> : <TimelinePage />}
      {failure.value && (
        <div class="app-failure" role="alert">
          <Icon name="warning" />
          <span>{failure.value}</span>
          <RetryButton />
        </div>
      )}
    </>
  );
}

export function App() {
  return (
    <main class="app">
      <Toolbar />
      <Content />
      <Help />
    </main>
  );
}
