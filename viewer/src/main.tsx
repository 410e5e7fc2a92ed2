import "./theme.css";
import { render } from "preact";
import { App } from "./app/App";
import { listenToKeys } from "./app/keys";
import { openCapture } from "./state/capture";
import { trackSelection } from "./state/selection";
import { applyTheme } from "./state/theme";

applyTheme();
listenToKeys();
trackSelection();
openCapture();
render(<App />, document.getElementById("app") as HTMLElement);
