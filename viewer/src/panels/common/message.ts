import type { Attribute } from "../../api/item";

export interface Message {
  id: number;
  time_ns: number;
  thread: string;
  severity: string;
  is_marker: boolean;
  path: string;
  text: string;
  attributes?: Attribute[];
}

export interface Messages {
  total: number;
  messages: Message[];
}

export function kindOf(message: Message): string {
  return message.is_marker ? "marker" : message.severity;
}
