/** A text box that hands on its text at Enter or on leaving, once `accept` has agreed to it. */
export function CheckedBox(props: {
  label: string;
  hint: string;
  placeholder: string;
  text: string;
  accept: (text: string) => boolean;
}) {
  return (
    <input
      key={props.text}
      type="text"
      class="panel-input checked-box"
      aria-label={props.label}
      title={props.hint}
      placeholder={props.placeholder}
      spellcheck={false}
      defaultValue={props.text}
      onInput={({ currentTarget }) => currentTarget.setCustomValidity("")}
      onChange={({ currentTarget: input }) => {
        if (props.accept(input.value.trim())) return;
        input.setCustomValidity(props.hint);
        input.reportValidity();
      }}
    />
  );
}
