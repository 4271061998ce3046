// Generated from the Go types in app/ by `make generate`. Do not edit.

export interface Routes {
  changes: { request: Versions; reply: Versions };
  about: { request: Record<string, never>; reply: About };
  remember: { request: Preference; reply: Record<string, never> };
  chooseFile: { request: Question; reply: FilePath };
  copy: { request: Clipping; reply: Record<string, never> };
  orders: { request: Record<string, never>; reply: OrderList };
  settings: { request: Record<string, never>; reply: SettingList };
  changeSetting: { request: SettingChange; reply: Record<string, never> };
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
  deleteSessions: { request: Deletion; reply: Record<string, never> };
  openTrace: { request: FilePath; reply: FilePath };
  openUpload: { request: Upload; reply: FilePath };
  session: { request: Subject; reply: SessionInfo };
  pause: { request: Pausing; reply: Record<string, never> };
  rows: { request: RowQuery; reply: RowPage };
  move: { request: Move; reply: Destination };
  suggest: { request: ViewQuery; reply: SuggestionList };
  detail: { request: DetailQuery; reply: Detail };
  tools: { request: SessionRef; reply: ToolList };
  rules: { request: Record<string, never>; reply: RuleList };
  setRule: { request: RuleChange; reply: Record<string, never> };
}

export interface About {
  version: string;
  native: boolean;
  os: string;
  userHome: string;
  sessions: number;
  layout: Record<string, string>;
  theme: string;
  commands: Command[];
  maxUpload: number;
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

export interface Clipping {
  text: string;
}

export interface Command {
  id: CommandID;
  group: string;
  title: string;
  keys: string[];
}

export type CommandID = "open" | "demo" | "checkAll" | "clear" | "settings" | "servers" | "sessions" | "sidebar" | "rules" | "theme" | "palette" | "keys" | "down" | "up" | "pageDown" | "pageUp" | "first" | "last" | "nextProblem" | "previousProblem" | "enter" | "back" | "filter" | "find" | "copy" | "follow" | "raw" | "merge" | "zoomIn" | "zoomOut";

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

export interface Deletion {
  session: string;
}

export interface Destination {
  item: Item | null;
  place: number;
}

export interface Detail {
  row: Row;
  method: string;
  size: number;
  error: string;
  notes: string[];
  absent: boolean;
  sections: Section[];
  tool: ToolRef | null;
  final: boolean;
}

export interface DetailQuery {
  item: Item;
  form: Form;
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

export type Form = "Readable" | "JSON" | "Raw";

export interface Item {
  session: string;
  index: number;
  line: boolean;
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

export interface Loading {
  share: number;
  paused: boolean;
}

export type Mode = "calls" | "messages" | "stderr";

export interface Move {
  session: string;
  merged: boolean;
  mode: Mode;
  filter: string;
  from: Item | null;
  by: number;
  problems: boolean;
}

export interface Order {
  id: CommandID;
  path: string;
}

export interface OrderList {
  orders: Order[];
}

export interface Pausing {
  session: string;
  paused: boolean;
}

export interface Peer {
  name: string;
  version: string;
  capabilities: string[];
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
  item: Item;
  server: string;
  title: string;
  fromServer: boolean;
  tone: Tone;
  verdict: string;
  summary: string;
  marks: string[];
  slow: boolean;
  start: number;
  took: number;
  left: number;
  right: number;
  idle: number;
}

export interface RowPage {
  total: number;
  of: number;
  seen: number;
  fault: string;
  from: number;
  rows: Row[];
  length: number;
}

export interface RowQuery {
  session: string;
  merged: boolean;
  mode: Mode;
  filter: string;
  from: number;
  count: number;
}

export interface RuleChange {
  client: string;
  server: string;
  tool: string;
  hide: boolean;
  on: boolean;
}

export interface RuleList {
  rules: ToolRule[];
  error: string;
}

export interface Section {
  title: string;
  aside: string;
  folded: boolean;
  blocks: Block[];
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
  id: string;
  name: string;
  client: string;
  servers: string[];
  live: boolean;
  opened: boolean;
  metadata: boolean;
  loading: Loading | null;
  telling: Item | null;
  stderr: number;
  notices: string[];
  failure: LaunchFailure | null;
  stats: StatsBar;
}

export interface SessionItem {
  path: string;
  name: string;
  client: string;
  started: number;
  lasted: number;
  live: boolean;
  opened: boolean;
  failed: number;
  trouble: string;
}

export interface SessionList {
  sessions: SessionItem[];
  matching: number;
  total: number;
  live: number;
  newest: SessionItem | null;
  unreadable: string[];
}

export interface SessionQuery {
  search: string;
  limit: number;
}

export interface SessionRef {
  session: string;
}

export interface SettingChange {
  key: string;
  values: string[];
}

export interface SettingList {
  path: string;
  error: string;
  values: Record<string, string[]>;
}

export interface StatsBar {
  calls: number;
  errors: number;
  slow: number;
  blocked: number;
  average: number;
  p95: number;
  output: number;
  span: number;
  thinking: number;
  tokens: number;
  cost: number;
  price: number;
  tools: ToolsBar[];
  moreTools: number;
}

export type Status = "ok" | "broken" | "fixed" | "unchecked";

export interface Subject {
  session: string;
  merged: boolean;
}

export interface Suggestion {
  term: string;
  about: string;
  filter: string;
}

export interface SuggestionList {
  suggestions: Suggestion[];
}

export type Tone = "none" | "pending" | "warn" | "error" | "blocked";

export interface ToolList {
  protocol: string;
  client: Peer;
  server: Peer;
  listed: boolean;
  tokens: number;
  tools: ToolRow[];
}

export interface ToolRef {
  client: string;
  server: string;
  tool: string;
}

export interface ToolRow {
  calls: number;
  errors: number;
  slow: number;
  blocked: number;
  average: number;
  p95: number;
  output: number;
  ref: ToolRef;
  filter: string;
  description: string;
  definition: string;
  tokens: number;
}

export interface ToolRule {
  client: string;
  server: string;
  tool: string;
  hide: boolean;
}

export interface ToolsBar {
  calls: number;
  errors: number;
  slow: number;
  blocked: number;
  average: number;
  p95: number;
  output: number;
  name: string;
  filter: string;
}

export interface Upload {
  name: string;
  data: string;
}

export interface Value {
  text: string;
  only: boolean;
}

export interface Versions {
  configs: number;
  library: number;
  open: number;
  launches: number;
  orders: number;
  checks: number;
}

export interface ViewQuery {
  session: string;
  merged: boolean;
  mode: Mode;
  filter: string;
}
