// Generated from the Go types in app/ by `make generate`. Do not edit.

export interface Routes {
  changes: { request: Versions; reply: Versions };
  about: { request: Record<string, never>; reply: About };
  remember: { request: Preference; reply: Record<string, never> };
  chooseFile: { request: FileDialog; reply: FilePath };
  copy: { request: Clipping; reply: Record<string, never> };
  orders: { request: Record<string, never>; reply: OrderList };
  demo: { request: Record<string, never>; reply: Record<string, never> };
  settings: { request: Record<string, never>; reply: SettingList };
  changeSetting: { request: SettingChange; reply: Record<string, never> };
  access: { request: Record<string, never>; reply: AccessList };
  setAccess: { request: AccessChange; reply: Advice };
  storage: { request: Record<string, never>; reply: StorageUse };
  prune: { request: SessionPaths; reply: Pruned };
  servers: { request: ServerQuery; reply: ServerList };
  plan: { request: Recording; reply: Change };
  record: { request: Recording; reply: Advice };
  recordAll: { request: ClientRef; reply: Skipped };
  undo: { request: Keyed; reply: Record<string, never> };
  divert: { request: EntryQuery; reply: Keyed };
  addConfig: { request: ConfigChoice; reply: Record<string, never> };
  addProject: { request: ConfigChoice; reply: Record<string, never> };
  showConfig: { request: FilePath; reply: Record<string, never> };
  copyTargets: { request: Keyed; reply: CopyTargetList };
  planCopy: { request: CopyOrder; reply: CopyPlan };
  copyServer: { request: CopyOrder; reply: Advice };
  mockable: { request: SessionRef; reply: Mockable };
  mock: { request: MockOrder; reply: Record<string, never> };
  unmock: { request: Keyed; reply: Record<string, never> };
  signIns: { request: Record<string, never>; reply: SignInList };
  signIn: { request: Recording; reply: Advice };
  cancelSignIn: { request: Keyed; reply: Record<string, never> };
  diagnoses: { request: Record<string, never>; reply: DiagnosisList };
  check: { request: CheckRequest; reply: Record<string, never> };
  examine: { request: EntryQuery; reply: Keyed };
  answer: { request: Answer; reply: Record<string, never> };
  cancelChecks: { request: Keyed; reply: Record<string, never> };
  leftovers: { request: Record<string, never>; reply: LeftoverList };
  endLeftover: { request: Keyed; reply: Record<string, never> };
  launch: { request: SessionRef; reply: LaunchComparison };
  alerts: { request: Record<string, never>; reply: AlertList };
  resolveAlert: { request: AlertAnswer; reply: Resolution };
  history: { request: FilePath; reply: VersionList };
  version: { request: VersionKey; reply: VersionDetail };
  restore: { request: RestoreOrder; reply: Advice };
  entryForm: { request: Keyed; reply: EntryForm };
  planEntry: { request: EntryOrder; reply: Change };
  changeEntry: { request: EntryOrder; reply: Advice };
  addTargets: { request: Record<string, never>; reply: AddTargetList };
  planAdd: { request: AddOrder; reply: AddPreview };
  addServer: { request: AddOrder; reply: AddOutcome };
  cancelAdd: { request: Keyed; reply: Record<string, never> };
  restart: { request: RestartRequest; reply: RestartReport };
  lineage: { request: SessionRef; reply: Lineage };
  upkeep: { request: Keyed; reply: UpkeepForm };
  planUpkeep: { request: Upkeep; reply: Change };
  setUpkeep: { request: Upkeep; reply: Record<string, never> };
  sessions: { request: SessionQuery; reply: SessionList };
  deleteSessions: { request: Deletion; reply: Record<string, never> };
  pin: { request: Pinning; reply: Record<string, never> };
  openTrace: { request: FilePath; reply: FilePath };
  openUpload: { request: Upload; reply: FilePath };
  importSession: { request: FilePath; reply: FilePath };
  session: { request: Subject; reply: SessionInfo };
  entry: { request: SessionRef; reply: SessionEntry };
  pause: { request: Pausing; reply: Record<string, never> };
  rows: { request: RowQuery; reply: RowPage };
  move: { request: Move; reply: Destination };
  locate: { request: ItemQuery; reply: Location };
  suggest: { request: ViewQuery; reply: SuggestionList };
  detail: { request: DetailQuery; reply: Detail };
  tools: { request: SessionRef; reply: ToolList };
  rules: { request: Record<string, never>; reply: RuleList };
  setRule: { request: RuleChange; reply: Record<string, never> };
  problems: { request: SessionRef; reply: ProblemList };
  failures: { request: Record<string, never>; reply: FailureList };
  dismissFailure: { request: FailureDismissal; reply: Record<string, never> };
  planReplay: { request: ReplayRequest; reply: ReplayPlan };
  replayCommand: { request: ReplayRequest; reply: CommandLine };
  startReplay: { request: ReplayOrder; reply: Keyed };
  replay: { request: Keyed; reply: ReplayState };
  cancelReplay: { request: Keyed; reply: Record<string, never> };
  exportFormats: { request: SessionRef; reply: ExportFormatList };
  exportText: { request: ExportChoice; reply: Exported };
  exportFile: { request: ExportToFile; reply: Exported };
  exportSpans: { request: ExportToCollector; reply: Exported };
  tries: { request: Record<string, never>; reply: TryList };
  typedServers: { request: Record<string, never>; reply: TypedList };
  planTry: { request: TryRequest; reply: TryPlan };
  connect: { request: TryOrder; reply: Keyed };
  reconnect: { request: Reconnection; reply: Reconnected };
  disconnect: { request: Disconnection; reply: Record<string, never> };
  connection: { request: Keyed; reply: TryState };
  offers: { request: OfferQuery; reply: OfferList };
  watching: { request: Keyed; reply: WatchForm };
  notifications: { request: Keyed; reply: RowPage };
  relist: { request: Keyed; reply: Record<string, never> };
  checkArguments: { request: Draft; reply: DraftVerdict };
  completions: { request: CompletionQuery; reply: Completions };
  recordedCall: { request: Item; reply: RecordedCall };
  send: { request: SendOrder; reply: SentRef };
  cancelCall: { request: SentRef; reply: Record<string, never> };
  sentCall: { request: SentRef; reply: Call };
  callCommand: { request: SendOrder; reply: CommandLine };
  reveal: { request: SentRef; reply: Revealed };
  resent: { request: SentRef; reply: Resent };
  answerServer: { request: ServerAnswer; reply: Record<string, never> };
  setRoots: { request: RootsChange; reply: Record<string, never> };
  subscribe: { request: Subscription; reply: Record<string, never> };
  setLogLevel: { request: LogLevel; reply: Record<string, never> };
  compare: { request: CompareQuery; reply: CompareSummary };
  compareRows: { request: CompareRowQuery; reply: ComparePage };
  compareStep: { request: CompareStep; reply: CompareStop };
  compared: { request: CompareItem; reply: CompareDetail };
  trackRecord: { request: SessionRef; reply: Track };
  lastGood: { request: SessionRef; reply: SessionRef };
  openRules: { request: FilePath; reply: RulesFile };
  saveRules: { request: RulesSaving; reply: RulesFile };
  draftRules: { request: SessionRef; reply: RulesFile };
  runRules: { request: Assertion; reply: ResultList };
  draftSnapshot: { request: SnapshotSaving; reply: SnapshotDraft };
  saveSnapshot: { request: SnapshotSaving; reply: SavedSnapshot };
  findSnapshots: { request: FilePath; reply: FilePath };
  snapshots: { request: SnapshotSuite; reply: SnapshotList };
  snapshotServers: { request: Record<string, never>; reply: EntryList };
  chooseSnapshotEntry: { request: SnapshotSuite; reply: Record<string, never> };
  runSnapshots: { request: SnapshotOrder; reply: Record<string, never> };
  updateSnapshots: { request: SnapshotUpdate; reply: Record<string, never> };
  snapshotRuns: { request: Record<string, never>; reply: SnapshotRuns };
  stopSnapshots: { request: Keyed; reply: Record<string, never> };
  compareSnapshot: { request: FilePath; reply: FilePair };
  overview: { request: UseQuery; reply: UseList };
  callers: { request: CallerQuery; reply: CallerList };
  changedEntries: { request: Record<string, never>; reply: ChangedList };
  accept: { request: Acceptance; reply: Record<string, never> };
  planLeaving: { request: Record<string, never>; reply: LeavingPlan };
  makeAllLasting: { request: Record<string, never>; reply: Record<string, never> };
  leave: { request: Record<string, never>; reply: Report };
}

export const actionRoutes = [
  "demo",
  "changeSetting",
  "setAccess",
  "prune",
  "record",
  "recordAll",
  "undo",
  "divert",
  "addConfig",
  "addProject",
  "showConfig",
  "copyServer",
  "mock",
  "unmock",
  "signIn",
  "cancelSignIn",
  "check",
  "examine",
  "answer",
  "cancelChecks",
  "endLeftover",
  "resolveAlert",
  "restore",
  "changeEntry",
  "addServer",
  "cancelAdd",
  "restart",
  "setUpkeep",
  "deleteSessions",
  "pin",
  "openTrace",
  "openUpload",
  "importSession",
  "pause",
  "setRule",
  "dismissFailure",
  "startReplay",
  "cancelReplay",
  "exportFile",
  "exportSpans",
  "connect",
  "reconnect",
  "disconnect",
  "relist",
  "send",
  "cancelCall",
  "answerServer",
  "setRoots",
  "subscribe",
  "setLogLevel",
  "saveRules",
  "saveSnapshot",
  "chooseSnapshotEntry",
  "runSnapshots",
  "updateSnapshots",
  "stopSnapshots",
  "compareSnapshot",
  "accept",
  "makeAllLasting",
  "leave",
] as const;

export const steadyRoutes = [
  "access",
  "storage",
  "plan",
  "copyTargets",
  "planCopy",
  "mockable",
  "leftovers",
  "launch",
  "alerts",
  "history",
  "version",
  "entryForm",
  "planEntry",
  "addTargets",
  "planAdd",
  "upkeep",
  "planUpkeep",
  "entry",
  "planReplay",
  "replayCommand",
  "exportFormats",
  "exportText",
  "tries",
  "typedServers",
  "planTry",
  "offers",
  "watching",
  "checkArguments",
  "resent",
  "compare",
  "draftRules",
  "runRules",
  "draftSnapshot",
  "findSnapshots",
  "snapshots",
  "snapshotServers",
  "planLeaving",
] as const;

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

export interface Acceptance {
  key: string;
  shown: string[];
}

export interface Access {
  id: string;
  name: string;
  added: boolean;
}

export interface AccessChange {
  client: string;
  on: boolean;
}

export interface AccessList {
  clients: Access[];
}

export interface AddOrder {
  text: string;
  client: string;
  name: string;
  answers: Record<string, string>;
  agreed: string[];
}

export interface AddOutcome {
  written: boolean;
  text: string;
  steps: string[];
  problems: Problem[];
  stderr: string[];
  question: string;
}

export interface AddPreview {
  found: string[];
  blanks: Blank[];
  notes: string[];
  diff: string;
  refusal: string;
}

export interface AddTargetList {
  targets: CopyTarget[];
}

export interface Advice {
  text: string;
}

export interface Against {
  entry: string;
  recorded: boolean;
  command: string;
}

export type AlertAction = "restore" | "reapply" | "dismiss";

export interface AlertAnswer {
  id: string;
  action: AlertAction;
  agreed: boolean;
}

export interface AlertList {
  configs: ConfigAlerts[];
  clients: RunningClient[];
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

export interface Assertion {
  path: string;
  text: string;
  session: string;
}

export interface Blank {
  id: string;
  label: string;
  example: string;
  secret: boolean;
  path: boolean;
  optional: boolean;
}

export interface Block {
  kind: Kind;
  label: string;
  text: string;
  media: string;
}

export interface Call {
  kind: OfferKind;
  name: string;
  arguments: string;
}

export interface CallerList {
  sessions: SessionUse[];
  filter: string;
}

export interface CallerQuery {
  key: string;
  tool: string;
  from: number;
}

export interface Change {
  diff: string;
  backup: string;
  warning: string;
  lasting: string;
}

export interface ChangedEntry {
  label: string;
  scope: ToolRule;
  changes: ChangedListing[];
  session: string;
  row: number;
}

export interface ChangedList {
  byKey: Record<string, ChangedEntry>;
}

export interface ChangedListing {
  id: string;
  first: string;
  current: boolean;
  differences: ChangedTool[];
}

export interface ChangedTool {
  tool: string;
  kind: string;
  edits: MemberDiff[];
  lessRisk: string[];
  sentence: string;
}

export interface CheckRequest {
  key: string;
  fix: boolean;
  answers?: Record<string, string>;
}

export interface Choice {
  id: string;
  label: string;
}

export interface ClientGroup {
  id: string;
  name: string;
  beforeEdit: string;
  files: ConfigFile[];
}

export interface ClientRef {
  client: string;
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

export type CommandID = "open" | "paste" | "demo" | "checkAll" | "clear" | "settings" | "servers" | "sessions" | "compare" | "checks" | "overview" | "try" | "failures" | "newest" | "goBack" | "goForward" | "sidebar" | "rules" | "theme" | "palette" | "keys" | "down" | "up" | "pageDown" | "pageUp" | "first" | "last" | "nextProblem" | "previousProblem" | "enter" | "back" | "filter" | "find" | "copy" | "resend" | "editResend" | "send" | "cancelCall" | "reconnect" | "disconnect" | "replay" | "copyReplay" | "copyResend" | "mock" | "snapshot" | "export" | "follow" | "raw" | "merge" | "zoomIn" | "zoomOut";

export interface CommandLine {
  command: string;
}

export interface CompareDetail {
  row: CompareRow;
  breaks: string[];
  note: string;
  before: DiffCallSide | null;
  after: DiffCallSide | null;
  changes: DiffChanges;
}

export interface CompareItem {
  before: string;
  after: string;
  mode: DiffMode;
  ignore: string[];
  run: number;
  index: number;
}

export interface ComparePage {
  total: number;
  from: number;
  rows: CompareRow[];
}

export interface CompareQuery {
  before: string;
  after: string;
  mode: DiffMode;
  ignore: string[];
  run: number;
}

export interface CompareRow {
  index: number;
  kind: DiffKind;
  title: string;
  before: string;
  after: string;
  tag: string;
  worse: boolean;
  folded: number;
}

export interface CompareRowQuery {
  before: string;
  after: string;
  mode: DiffMode;
  ignore: string[];
  run: number;
  unfolded: number[];
  from: number;
  count: number;
}

export interface CompareStep {
  before: string;
  after: string;
  mode: DiffMode;
  ignore: string[];
  run: number;
  unfolded: number[];
  from: number;
  by: number;
  changes: boolean;
}

export interface CompareStop {
  row: CompareRow | null;
  place: number;
}

export interface CompareSummary {
  running: boolean;
  share: number;
  summary: DiffSummary;
  different: boolean;
  verdict: string;
  cause: DiffCause;
  notes: string[];
  command: string;
  replay: ReplayReport;
}

export interface CompletionQuery {
  key: string;
  call: Call;
  argument: string;
}

export interface Completions {
  values: string[];
}

export interface ConfigAlerts {
  path: string;
  client: string;
  clientName: string;
  vanishedId: string;
  vanishedText: string;
  vanished: EntryAlert[];
  overwrittenId: string;
  overwrittenText: string;
  overwritten: EntryAlert[];
}

export interface ConfigChoice {
  path: string;
  forget: boolean;
}

export interface ConfigFile {
  path: string;
  chosen: boolean;
  readers: string;
  error: string;
  mendable: boolean;
  notes: string[];
  servers: ServerRow[];
  removed: RemovedRow[];
}

export interface Confirmation {
  text: string;
  diff: string;
}

export interface CopyOrder {
  key: string;
  client: string;
  name: string;
}

export interface CopyPlan {
  diff: string;
  notes: string[];
  path: string;
}

export interface CopyTarget {
  client: string;
  name: string;
  path: string;
  installed: boolean;
  taken: boolean;
  refusal: string;
}

export interface CopyTargetList {
  targets: CopyTarget[];
}

export interface Day {
  calls: number;
  failed: number;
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
  redacted: boolean;
  sections: Section[];
  tool: string;
  resend: boolean;
  unread: boolean;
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
  heading: string;
  stderr: string[];
  stdout: string[];
  error: string;
  doing: string;
  question: Confirmation | null;
}

export interface DiagnosisList {
  byServer: Record<string, Diagnosis>;
  running: number;
}

export interface DiffCallSide {
  row: number;
  status: string;
  arguments: string;
  durationMs: number;
}

export interface DiffCause {
  text: string;
  found: boolean;
  stderr: string[];
}

export interface DiffChange {
  path: string;
  kind: DiffKind;
  before: string;
  after: string;
  lines?: DiffTextLine[];
  reason?: string;
  pattern?: string;
}

export interface DiffChanges {
  changes: DiffChange[];
  ignored: DiffChange[];
  notCompared: DiffChange[];
  more?: number;
}

export type DiffKind = "added" | "removed" | "changed" | "unchanged";

export type DiffMode = "structural" | "semantic" | "strict";

export interface DiffSummary {
  added: number;
  removed: number;
  changed: number;
  unchanged: number;
  ignored: number;
  notCompared: number;
}

export interface DiffTextLine {
  kind: DiffKind;
  words: DiffWord[];
}

export interface DiffWord {
  text: string;
  changed?: boolean;
}

export interface Disconnection {
  key: string;
  forget: boolean;
}

export interface Doubt {
  text: string;
  choices: Choice[];
  recorded: string;
}

export interface Draft {
  arguments: string;
  schema: string;
  title: string;
}

export interface DraftVerdict {
  sendable: boolean;
  fits: boolean;
  breaks: boolean;
  text: string;
  from: number;
  to: number;
  variables: Variable[];
}

export interface EarlierCall {
  call: Call;
  preview: string;
}

export interface Entry {
  client: string;
  clientName: string;
  name: string;
  config: string;
  action: string;
  warning?: string;
}

export interface EntryAlert {
  id: string;
  name: string;
  project: string;
  version: string;
}

export interface EntryForm {
  remote: boolean;
  words: FormField[];
  pairs: FormField[];
  outline: string;
}

export interface EntryList {
  entries: Choice[];
}

export interface EntryOrder {
  key: string;
  verb: EntryVerb;
  form: EntryForm | null;
}

export interface EntryQuery {
  session: string;
  entry: string;
}

export type EntryVerb = "edit" | "disable" | "enable" | "remove";

export interface Evidence {
  seq: number;
  row: number;
  text: string;
}

export interface ExportChoice {
  session: string;
  format: string;
  filter: string;
  payloads: boolean;
  together?: string[];
}

export interface ExportFormat {
  name: string;
  about: string;
  file: string;
}

export interface ExportFormatList {
  formats: ExportFormat[];
}

export interface ExportToCollector {
  session: string;
  format: string;
  filter: string;
  payloads: boolean;
  together?: string[];
  endpoint: string;
  header: string;
}

export interface ExportToFile {
  session: string;
  format: string;
  filter: string;
  payloads: boolean;
  together?: string[];
  path: string;
}

export interface Exported {
  calls: number;
  text: string;
  where: string;
}

export interface Failure {
  error: string;
  doubt: Doubt | null;
}

export interface FailureDismissal {
  keys: string[];
  dismissed: boolean;
}

export interface FailureGroup {
  key: string;
  kind: string;
  server: string;
  client: string;
  tool: string;
  rule: string;
  message: string;
  fix: string;
  count: number;
  last: string;
  session: string;
  row: number;
  remedy: string;
  crashed?: boolean;
  cured?: string;
  log?: string;
  clientName: string;
  dismissed: boolean;
  entry: string;
  when: string;
}

export interface FailureList {
  groups: FailureGroup[];
}

export interface FileDialog {
  title: string;
  saveAs?: string;
  folder?: boolean;
}

export interface FilePair {
  before: string;
  after: string;
}

export interface FilePath {
  path: string;
}

export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  fix: string;
  why: string;
  fault: string;
  tool: string;
  clients: string[];
  count: number;
  last: string;
  evidence: Evidence[];
  remedy: string;
}

export type Form = "Readable" | "JSON" | "Raw";

export interface FormField {
  name: string;
  value: string;
  hidden: boolean;
  secret: boolean;
  was: number;
}

export interface Item {
  session: string;
  index: number;
  line: boolean;
}

export interface ItemQuery {
  session: string;
  merged: boolean;
  mode: Mode;
  filter: string;
  item: Item;
}

export interface Keyed {
  key: string;
}

export type Kind = "text" | "json" | "image" | "audio" | "note";

export interface LaunchComparison {
  aspects: Aspect[];
}

export interface LaunchFailure {
  session: string;
  message: string;
  command: string;
  folder: string;
  path: string;
  stderr: string[];
  cause: string;
  fix: string;
}

export interface LeavingPlan {
  folder: string;
  entries: Entry[];
  sessions: number;
  bytes: number;
  kept: string[];
  reasons: string[];
  again?: string;
  notes: string[];
  lasting: string[];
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

export interface Lineage {
  proxy: string;
  running: boolean;
  previous: string;
  latest: string;
  cause: string;
  unbuilt: string;
}

export interface Loading {
  share: number;
  paused: boolean;
}

export interface Location {
  item: Item | null;
  place: number;
  final: boolean;
}

export interface LogLevel {
  key: string;
  level: string;
}

export interface LoggedFailure {
  when: string;
  message: string;
  fix: string;
  session: string;
}

export interface MemberDiff {
  member: string;
  words: Run[];
}

export interface MockOrder {
  key: string;
  session: string;
  timing: boolean;
}

export interface Mockable {
  name: string;
  calls: number;
  notices: string[];
  command: string;
  sharedWarning: string;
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

export interface Offer {
  kind: OfferKind;
  name: string;
  title: string;
  description: string;
  schema: string;
  defaults: string;
  readOnly: boolean;
}

export type OfferKind = "tool" | "prompt" | "resource" | "template";

export interface OfferList {
  offers: Offer[];
  earlier: EarlierCall[];
}

export interface OfferQuery {
  key: string;
  phase: TryPhase;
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

export interface Pinning {
  session: string;
  pinned: boolean;
}

export interface PlannedCall {
  title: string;
  arguments: string;
  count: number;
  readOnly: boolean;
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
  mends: boolean;
  assumed: boolean;
  questions?: Question[];
}

export interface ProblemList {
  findings: Finding[];
  skipped: Skip[];
  ran: string[];
  noTraffic: boolean;
  notes: string[];
  reading: boolean;
  live: boolean;
}

export interface Pruned {
  sessions: number;
  freed: number;
}

export interface PrunedEntry {
  path: string;
  name: string;
  started: number;
  size: number;
}

export interface Question {
  id: string;
  label: string;
  kind: string;
}

export interface Reconnected {
  ask: TryRequest | null;
}

export interface Reconnection {
  key: string;
  revision: string | null;
  watch: Watch | null;
}

export interface RecordedCall {
  call: Call;
  readOnly: boolean;
}

export interface Recording {
  key: string;
  on: boolean;
  agreed: boolean;
  lasting: boolean;
}

export interface RemovedRow {
  key: string;
  name: string;
  reload: string;
  change: Change;
}

export interface ReplayOrder {
  session: string;
  rows: number[];
  readOnly: boolean;
  timing: boolean;
  against: Against;
  trusted: boolean;
  risky: boolean;
  target: TargetInfo;
  steps: number;
  values: Record<string, string>;
}

export interface ReplayPlan {
  target: TargetInfo;
  calls: PlannedCall[];
  steps: number;
  risky: number;
  variables: Variable[];
}

export interface ReplayReport {
  failure: string;
  stderr: string[];
  notes: string[];
}

export interface ReplayRequest {
  session: string;
  rows: number[];
  readOnly: boolean;
  timing: boolean;
  against: Against;
}

export interface ReplayState {
  running: boolean;
  cancelled: boolean;
  done: number;
  total: number;
  session: string;
  report: ReplayReport;
}

export interface Report {
  folder: string;
  entries: Entry[];
  sessions: number;
  bytes: number;
  kept: string[];
  reasons: string[];
  again?: string;
  notes: string[];
}

export interface Resent {
  changes: DiffChanges | null;
}

export interface Resolution {
  text: string;
  dropped: string[];
}

export interface RestartReport {
  results: RestartResult[];
}

export interface RestartRequest {
  key: string;
  session: string;
  agreed: string[];
}

export interface RestartResult {
  status: string;
  headline: string;
  details: string[];
  stderr: string[];
  token: string;
  session: string;
}

export interface RestoreOrder {
  path: string;
  id: string;
  server: string;
  project?: string;
}

export interface Result {
  rule: string;
  line: number;
  status: string;
  saw: string;
  row: number;
}

export interface ResultList {
  results: Result[];
  of: SessionItem;
  command: string;
}

export interface Revealed {
  blocks: Block[];
}

export interface Root {
  uri: string;
  name: string;
}

export interface RootsChange {
  key: string;
  places: string[];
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
  warnings: string[];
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
  whole: boolean;
  waiting: boolean;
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
  clientName: string;
  server: string;
  tool: string;
  hide: boolean;
  on: boolean;
}

export interface RuleList {
  rules: ToolRule[];
  error: string;
}

export interface RulesFile {
  path: string;
  text: string;
}

export interface RulesSaving {
  path: string;
  text: string;
  opened: RulesFile;
}

export interface Run {
  kind?: string;
  text: string;
}

export interface RunningClient {
  id: string;
  running: boolean;
  warning: string;
}

export interface SavedSnapshot {
  path: string;
  folder: string;
  exists: boolean;
}

export interface Section {
  title: string;
  aside: string;
  folded: boolean;
  blocks: Block[];
}

export interface SendOrder {
  key: string;
  call: Call;
  values: Record<string, string>;
  risky: boolean;
  original: Item | null;
}

export interface SentItem {
  number: number;
  title: string;
  preview: string;
  status: string;
  progress: number;
  total: number;
  item: Item | null;
  resent: boolean;
}

export interface SentRef {
  key: string;
  number: number;
}

export interface ServerAnswer {
  key: string;
  number: number;
  action: string;
  content: string;
}

export interface ServerList {
  clients: ClientGroup[];
  searched: string[];
  projects: string[];
  mocked: string[];
  wrapped: number;
}

export interface ServerQuery {
  mocked: boolean;
}

export interface ServerQuestion {
  number: number;
  sampling: boolean;
  message: string;
  url: string;
  blocks: Block[];
  schema: string;
  defaults: string;
}

export interface ServerRow {
  key: string;
  name: string;
  scope: string;
  project: string;
  target: string;
  remote: boolean;
  wrapped: boolean;
  mendable: boolean;
  mocked: boolean;
  standing: string;
  disabled: boolean;
  parked: boolean;
  readOnly: boolean;
  careful: boolean;
  refusal: string;
  caution: string;
  consent: string;
  state: ServerState;
  next: string;
  restart: boolean;
  reload: string;
  session: string;
  change: Change | null;
  running: boolean;
  stale: boolean;
  unbuilt: string;
  keepAlive: boolean;
  watched: string[];
  logged: LoggedFailure | null;
}

export type ServerState = "off" | "waiting" | "recording" | "idle" | "failed" | "unknown";

export interface SessionEntry {
  key: string;
  label: string;
  doubt: Doubt | null;
  scope: ToolRule | null;
}

export interface SessionInfo {
  id: string;
  name: string;
  client: string;
  servers: string[];
  paths: string[];
  live: boolean;
  opened: boolean;
  pinned: boolean;
  metadata: boolean;
  origin: string;
  loading: Loading | null;
  telling: Item | null;
  stderr: number;
  noStderr: boolean;
  notices: string[];
  failures: LaunchFailure[];
  waiting: boolean;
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
  pinned: boolean;
  origin: string;
  group: string;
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
  sides: SessionItem[];
}

export interface SessionPaths {
  paths: string[];
}

export interface SessionQuery {
  search: string;
  limit: number;
}

export interface SessionRef {
  session: string;
}

export interface SessionUse {
  path: string;
  started: string;
  calls: number;
  failed: number;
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

export type Severity = "error" | "warning" | "info";

export interface SignInList {
  byServer: Record<string, SignInState>;
}

export interface SignInState {
  state: State;
  address: string;
}

export interface Skip {
  rule: string;
  reason: string;
}

export interface Skipped {
  names: string[];
}

export interface SnapshotDraft {
  path: string;
  calls: number;
  tools: number;
  notes: string[];
  preview: string;
}

export interface SnapshotEvidence {
  title: string;
  change: DiffChange;
}

export interface SnapshotList {
  snapshots: SnapshotPlan[];
  command: string;
}

export interface SnapshotOrder {
  path: string;
  against: Against;
  breakingOnly?: boolean;
  trusted: boolean;
  values: Record<string, string>;
  hashes: string[];
}

export interface SnapshotPlan {
  path: string;
  name: string;
  fault: Failure | null;
  target: TargetInfo;
  calls: PlannedCall[];
  risky: number;
  variables: Variable[];
  hash: string;
}

export interface SnapshotResult {
  status: string;
  planHash: string;
  ended: number;
  report: ReplayReport;
  summary: DiffSummary;
  evidence: SnapshotEvidence[];
  more: number;
  newErrors: string[];
}

export interface SnapshotRuns {
  queue: string[];
  results: Record<string, SnapshotResult>;
}

export interface SnapshotSaving {
  session: string;
  path: string;
  replace: boolean;
  rows: number[];
}

export interface SnapshotSuite {
  path: string;
  against: Against;
  breakingOnly?: boolean;
}

export interface SnapshotUpdate {
  runs: Record<string, number>;
  acceptErrors: boolean;
}

export type State = "none" | "signed-in" | "expired" | "borrowed";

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
  untimed: boolean;
  unsized: boolean;
}

export type Status = "ok" | "broken" | "fixed" | "unchecked";

export interface StorageUse {
  sessions: number;
  used: number;
  limit: number;
  prunable: number;
  freed: number;
  preview: PrunedEntry[];
  paths: string[];
  protected: string;
  over: boolean;
  error: string;
}

export interface Subject {
  session: string;
  merged: boolean;
}

export interface Subscription {
  key: string;
  uri: string;
  on: boolean;
}

export interface Suggestion {
  term: string;
  about: string;
  filter: string;
}

export interface SuggestionList {
  suggestions: Suggestion[];
}

export interface TargetInfo {
  name: string;
  shown: string;
  source: string;
  fromFile: boolean;
}

export type Tone = "none" | "pending" | "warn" | "error" | "blocked";

export interface ToolList {
  protocol: string;
  client: Peer;
  server: Peer;
  listed: boolean;
  tokens: number;
  onDemand: boolean;
  noHandshake: boolean;
  untimed: boolean;
  tools: ToolRow[];
}

export interface ToolRow {
  calls: number;
  errors: number;
  slow: number;
  blocked: number;
  average: number;
  p95: number;
  output: number;
  name: string;
  filter: string;
  description: string;
  definition: string;
  tokens: number;
}

export interface ToolRule {
  client: string;
  clientName: string;
  server: string;
  tool: string;
  hide: boolean;
}

export interface ToolUse {
  name: string;
  calls: number;
  failed: number;
  medianMs: number;
  p95Ms: number;
  outputBytes: number;
  largestBytes: number;
  lastUsed?: string;
  lastSession?: string;
  days: Day[];
  estimatedTokens: number;
  listed: boolean;
  hidden: boolean;
  remarks: string[];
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

export interface Track {
  worked: boolean;
}

export interface TryItem {
  key: string;
  name: string;
  shown: string;
  connected: boolean;
}

export interface TryList {
  connections: TryItem[];
  revisions: string[];
}

export interface TryOrder {
  against: Against;
  key: string;
  session: string;
  folder: string;
  headers: string[];
  revision: string;
  trusted: boolean;
  target: TargetInfo;
}

export type TryPhase = "starting" | "connected" | "ended" | "failed";

export interface TryPlan {
  target: TargetInfo;
  connected: boolean;
}

export interface TryRequest {
  against: Against;
  key: string;
  session: string;
  folder: string;
  headers: string[];
  revision: string;
}

export interface TryState {
  phase: TryPhase;
  target: TargetInfo;
  entry: string;
  session: string;
  revision: string;
  asked: string;
  report: ReplayReport;
  diagnosing: boolean;
  problems: Problem[];
  sent: SentItem[];
  questions: ServerQuestion[];
  roots: Root[];
  subscribed: string[];
  level: string;
  notified: number;
  subscribes: boolean;
  logs: boolean;
}

export interface TypedList {
  typed: TypedServer[];
}

export interface TypedServer {
  command: string;
  folder: string;
}

export interface Upkeep {
  key: string;
  keepAlive: boolean;
  watch: string;
  build: string;
}

export interface UpkeepForm {
  now: Upkeep;
  suggested: string;
}

export interface Upload {
  name: string;
  data: string;
}

export interface UseList {
  reading: boolean;
  covers: string;
  warnings: string[];
  notes: string[];
  rows: UseRow[];
}

export interface UseQuery {
  since: string;
}

export interface UseRow {
  client: string;
  clientName: string;
  name: string;
  config: string;
  project?: string;
  sessions: number;
  calls: number;
  failed: number;
  medianMs: number;
  p95Ms: number;
  outputBytes: number;
  largestBytes: number;
  lastUsed?: string;
  lastSession?: string;
  days: Day[];
  from: string;
  prunedUntil?: string;
  estimatedTokens: number;
  onDemand: boolean;
  changed: boolean;
  tools: ToolUse[];
  key: string;
  label: string;
  scope: ToolRule;
}

export interface Value {
  text: string;
  only: boolean;
}

export interface Variable {
  name: string;
  where: string;
}

export interface VersionDetail {
  diff: string;
  entries: VersionEntry[];
}

export interface VersionEntry {
  name: string;
  project: string;
  differs: boolean;
  missing: boolean;
}

export interface VersionKey {
  path: string;
  id: string;
}

export interface VersionList {
  versions: VersionRow[];
}

export interface VersionRow {
  id: string;
  time: number;
  reason: string;
  servers: string[];
  summary: string;
  restorable: boolean;
}

export interface Versions {
  all: number;
  progress: number;
  orders: number;
}

export interface ViewQuery {
  session: string;
  merged: boolean;
  mode: Mode;
  filter: string;
}

export interface Watch {
  paths: string[];
  build: string;
}

export interface WatchForm {
  now: Watch;
  suggested: string;
}
