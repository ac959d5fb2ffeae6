// The replies of POST /command that the viewer reads, and its own plain values.

/** A position in cells or, where a parameter says so, in CSS pixels. */
export interface Point {
  x: number;
  y: number;
}

/** A position in world units, or a cell, as the server writes it. */
export type Pair = [number, number];

/** A rectangle of cells. */
export interface Block extends Point {
  width: number;
  height: number;
}

export type Options = Record<string, string | number | boolean>;
export type Argument = string | number | Options;

export interface Mover extends Options {
  size: number;
  diagonals: string;
  flies: boolean;
}

export interface MapDescription {
  name: string;
  width: number;
  height: number;
  cell_size: number;
  origin: Pair;
  hash: string;
}

export interface SceneDescription {
  name: string;
  map: string;
  hash: string;
}

export type AgentState =
  | "idle"
  | "moving"
  | "in_range"
  | "waiting_to_plan"
  | "waiting_for_others"
  | "blocked";

export interface AgentRecord {
  id: number;
  x: number;
  y: number;
  heading: number;
  speed: number;
  size: number;
  flies: boolean;
  diagonals: string;
  order: string | null;
  state: AgentState;
  groups: number;
  radius: number;
  view: number;
  reason?: string;
  goal?: Pair;
  target?: number;
  velocity?: Pair;
  mass?: number;
  fixed?: boolean;
  route?: Pair[];
}

export type Area = Block | { cells: Pair[] };
export type Obstacle = Area & { id: number; cover: "wall" | "low" };
export type Edit = Area & { terrain: number };

export interface Link {
  id: number;
  from: Pair;
  to: Pair;
  one_way: boolean;
}

export interface TickEvent {
  id: number;
  type: string;
  reason: string;
}

/** By command: the keys of its reply beside `status`. */
export interface Replies {
  health: { boot_id: string };
  maps: { maps: MapDescription[] };
  scenes: { scenes: SceneDescription[] };
  describe: MapDescription;
  read: { rows: string[] };
  obstacles: { obstacles: Obstacle[]; edits: Edit[]; links: Link[] };
  agents: { agents: AgentRecord[] };
  tick: { agents: { id: number }[]; events: TickEvent[] };
  points: { points: Pair[] };
  ray: { stop: Pair; cell: Pair };
  fov: Block & { rows: string[] };
  barrier: object;
  scene: object;
  set: object;
  place: object;
  move: object;
  follow: object;
  remove: object;
}

export type Reply<Name extends keyof Replies> = Replies[Name] & { status: string };

/** A line that the user drew, with the server's latest answer. */
export interface LineResult {
  from: Point;
  to: Point;
  isClear: boolean;
  stop?: Point;
  cell?: Pair;
}

/** Where the sandbox's tank was sent. */
export interface Goal {
  position: Point;
  isReachable: boolean;
}

/** The actions of a pointer that is held down. Points are in CSS pixels. */
export interface Gesture {
  move(point: Point): void;
  end?(event: PointerEvent): void;
}
