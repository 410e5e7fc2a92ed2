import "./help.css";
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./Icon";

export const helpIsOpen = signal(false);

const SECTIONS: Record<string, [keys: string[], effect: string][]> = {
  Move: [
    [["W", "S"], "Zoom in and out at the mouse"],
    [["A", "D"], "Pan; faster with Shift"],
    [["Wheel", "Pinch"], "Zoom at the mouse"],
    [["Drag"], "Pan and scroll"],
    [["Shift+Wheel"], "Scroll the lanes"],
    [["F"], "Fit the selection, or everything"],
    [["Shift+F"], "Fit everything"],
  ],
  Select: [
    [["Click"], "Details of a zone or message"],
    [["Double-click"], "Fit a zone"],
    [["Shift+Drag"], "Select a range; or drag the ruler"],
    [["↑", "↓"], "Parent and first child"],
    [["←", "→"], "Previous and next zone"],
    [["Esc"], "Clear the selection, then the range"],
  ],
  "Frame graph": [
    [["Click"], "Go to the worst frame there, and see why it was late"],
    [["Drag"], "Show a stretch of frames"],
    [["Wheel"], "Zoom the graph"],
    [["[", "]"], "Previous and next frame"],
  ],
  Transactions: [
    [["T"], "Switch between them and the timeline"],
    [["↑", "↓"], "Previous and next step of a waterfall"],
    [["←", "→"], "Fold and unfold a step"],
    [["Enter"], "Show the step on the timeline"],
    [["F", "Shift+F"], "Fit the step, or the whole waterfall"],
    [["Esc"], "Back to the groups"],
  ],
  Other: [
    [["/"], "Search"],
    [["Back"], "Return to the view before"],
    [["?"], "This help"],
  ],
};

function close(): void {
  helpIsOpen.value = false;
}

export function Help() {
  const dialog = useRef<HTMLDialogElement>(null);
  const isOpen = helpIsOpen.value;
  useLayoutEffect(() => {
    if (isOpen) dialog.current?.showModal();
    else dialog.current?.close();
  }, [isOpen]);

  return (
    <dialog class="help" ref={dialog} aria-label="Keys and mouse" closedby="any" onClose={close}>
      <header>
        <h2>Keys and mouse</h2>
        <IconButton icon="close" label="Close" onClick={close} />
      </header>
      <div class="help-sections">
        {isOpen &&
          Object.entries(SECTIONS).map(([title, entries]) => (
            <section key={title}>
              <h3>{title}</h3>
              <dl>
                {entries.map(([keys, effect]) => (
                  <div key={effect}>
                    <dt>
                      {keys.map((key) => (
                        <kbd key={key}>{key}</kbd>
                      ))}
                    </dt>
                    <dd>{effect}</dd>
                  </div>
                ))}
              </dl>
            </section>
          ))}
      </div>
    </dialog>
  );
}
