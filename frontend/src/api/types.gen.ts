// Generated from the Go types in app/ by `make generate`. Do not edit.

export interface Routes {
  changes: { request: Versions; reply: Versions };
  about: { request: Record<string, never>; reply: About };
  remember: { request: Preference; reply: Record<string, never> };
  chooseFile: { request: Question; reply: FilePath };
  demo: { request: Record<string, never>; reply: Record<string, never> };
  servers: { request: Record<string, never>; reply: ServerList };
  plan: { request: Recording; reply: Change };
  record: { request: Recording; reply: Record<string, never> };
  undo: { request: ServerKey; reply: Record<string, never> };
  addConfig: { request: ConfigChoice; reply: Record<string, never> };
  showConfig: { request: FilePath; reply: Record<string, never> };
  diagnoses: { request: Record<string, never>; reply: DiagnosisList };
  check: { request: CheckRequest; reply: Record<string, never> };
  answer: { request: Answer; reply: Record<string, never> };
  cancelChecks: { request: ServerKey; reply: Record<string, never> };
  leftovers: { request: Record<string, never>; reply: LeftoverList };
  endLeftover: { request: ServerKey; reply: Record<string, never> };
  launch: { request: SessionRef; reply: LaunchComparison };
  sessions: { request: SessionQuery; reply: SessionList };
  session: { request: SessionRef; reply: SessionInfo };
  rows: { request: RowQuery; reply: RowPage };
  detail: { request: CallRef; reply: Detail };
}

export interface About {
  version: string;
  native: boolean;
  os: string;
  userHome: string;
  sessions: number;
  layout: Record<string, string>;
}

export interface Answer {
  key: string;
  yes: boolean;
}

export interface Aspect {
  name: string;
  client: Value[];
  terminal: Value[];
  differs: boolean;
}

export interface Block {
  kind: Kind;
  label: string;
  text: string;
  media: string;
}

export interface CallRef {
  session: string;
  index: number;
}

export interface Change {
  diff: string;
  backup: string;
  warning: string;
}

export interface CheckRequest {
  key: string;
  fix: boolean;
}

export interface ClientGroup {
  id: string;
  name: string;
  beforeEdit: string;
  files: ConfigFile[];
}

export interface ConfigChoice {
  path: string;
  forget: boolean;
}

export interface ConfigFile {
  path: string;
  chosen: boolean;
  error: string;
  servers: ServerRow[];
}

export interface Consent {
  text: string;
  diff: string;
}

export interface Detail {
  row: Row;
  isCall: boolean;
  method: string;
  size: number;
  error: string;
  notes: string[];
  absent: boolean;
  arguments: Block[];
  result: Block[];
  messages: Message[];
  stderr: string[];
  stderrCount: number;
}

export interface Diagnosis {
  status: Status;
  problems: Problem[];
  proof: string;
  steps: string[];
  caveat: string;
  ending: string;
  stderr: string[];
  error: string;
  doing: string;
  question: Consent | null;
}

export interface DiagnosisList {
  byServer: Record<string, Diagnosis>;
  running: number;
}

export interface FilePath {
  path: string;
}

export type Kind = "text" | "json" | "image" | "audio" | "note";

export interface LaunchComparison {
  aspects: Aspect[];
}

export interface LaunchFailure {
  message: string;
  command: string;
  folder: string;
  path: string;
  stderr: string[];
}

export interface LeftoverList {
  leftovers: LeftoverRow[];
}

export interface LeftoverRow {
  key: string;
  server: string;
  client: string;
  pids: number[];
  memory: number;
  certain: boolean;
}

export interface Message {
  label: string;
  at: number;
  raw: string;
}

export interface Preference {
  key: string;
  value: string;
}

export interface Problem {
  cause: string;
  message: string;
  fix: string;
  repairable: boolean;
}

export interface Question {
  title: string;
}

export interface Recording {
  key: string;
  on: boolean;
}

export interface Row {
  index: number;
  title: string;
  fromServer: boolean;
  tone: Tone;
  verdict: string;
  summary: string;
  start: number;
  took: number;
}

export interface RowPage {
  total: number;
  from: number;
  rows: Row[];
}

export interface RowQuery {
  session: string;
  from: number;
  count: number;
}

export interface ServerKey {
  key: string;
}

export interface ServerList {
  clients: ClientGroup[];
  searched: string[];
}

export interface ServerRow {
  key: string;
  name: string;
  scope: string;
  project: string;
  target: string;
  remote: boolean;
  wrapped: boolean;
  disabled: boolean;
  careful: boolean;
  refusal: string;
  state: ServerState;
  next: string;
  reload: string;
  session: string;
  change: Change | null;
}

export type ServerState = "off" | "waiting" | "recording" | "idle" | "failed";

export interface SessionInfo {
  name: string;
  client: string;
  live: boolean;
  loading: boolean;
  metadata: boolean;
  rows: number;
  telling: number;
  notices: string[];
  failure: LaunchFailure | null;
}

export interface SessionItem {
  path: string;
  name: string;
  client: string;
  started: number;
  live: boolean;
  failed: number;
  trouble: string;
}

export interface SessionList {
  sessions: SessionItem[];
  total: number;
  live: number;
  newest: string;
}

export interface SessionQuery {
  limit: number;
}

export interface SessionRef {
  session: string;
}

export type Status = "ok" | "broken" | "fixed" | "unchecked";

export type Tone = "none" | "pending" | "warn" | "error";

export interface Value {
  text: string;
  only: boolean;
}

export interface Versions {
  configs: number;
  library: number;
  open: number;
  launches: number;
  checks: number;
}
