import { buildMessage } from "./columns.ts";
import type { Column, Fields } from "./columns.ts";
import * as pb from "./generated/gridwalk_pb.ts";

/** Terrain bytes. */
export const WALL = 0;
export const FLOOR = 1;
export const LOW = 2;

type GroupFields = Fields<pb.OrderGroup>;

/** The optional fields of each order that has any other than `tags`. */
const OPTIONAL_FIELDS = {
  place: [
    "speeds",
    "headings",
    "radii",
    "masses",
    "fixed",
    "groups",
    "collides",
    "views",
    "viewGroups",
    "viewSights",
  ],
  move: ["options"],
  follow: ["options", "throughWalls", "minRanges", "leashes"],
  walk: ["loops"],
  putLinks: ["oneWays"],
  other: [],
} as const satisfies Record<string, (keyof GroupFields)[]>;

type OrderName = keyof typeof OPTIONAL_FIELDS;
type Optional<Name extends OrderName> = Pick<
  GroupFields,
  (typeof OPTIONAL_FIELDS)[Name][number] | "tags"
>;

/** Rejects a field that the order would ignore. */
function checkFields<Name extends OrderName>(name: Name, fields: Optional<Name>): GroupFields {
  const validNames: string[] = [...OPTIONAL_FIELDS[name], "tags"];
  const unknownName = Object.keys(fields).find((key) => !validNames.includes(key));
  if (unknownName === undefined) return fields;
  throw new TypeError(`this order has no field ${unknownName}, only ${validNames.join(", ")}`);
}

/**
 * The orders of one tick. Each method adds an order for each of `ids`, and returns `this`.
 *
 * Arguments are the columns of the schema's `OrderGroup`, and are copied. A tick's statuses are in
 * the order of addition. An order's events echo its entry in `tags`.
 */
export class Orders {
  /** For sending only: their columns are already serialized. */
  readonly groups: pb.OrderGroup[] = [];

  /** Adds a group with any fields of `OrderGroup`. The other methods are its typed forms. */
  addGroup(type: pb.OrderType, ...fields: GroupFields[]): this {
    this.groups.push(
      buildMessage(pb.OrderGroupSchema, Object.assign({}, ...fields, { type }) as GroupFields),
    );
    return this;
  }

  /** Adds agents, or teleports them and ends their orders. They keep what is not given. */
  place(
    ids: Column,
    points: Column,
    { mover, ...fields }: Optional<"place"> & { mover?: Fields<pb.Mover> } = {},
  ): this {
    const options = mover && { mover };
    return this.addGroup(pb.OrderType.PLACE, checkFields("place", fields), {
      ids,
      points,
      options,
    });
  }

  move(ids: Column, points: Column, fields: Optional<"move"> = {}): this {
    return this.addGroup(pb.OrderType.MOVE, checkFields("move", fields), { ids, points });
  }

  /** `offsets` has a point for each agent, relative to its target. */
  follow(
    ids: Column,
    targets: Column,
    { offsets: points, ...fields }: Optional<"follow"> & { offsets?: Column } = {},
  ): this {
    return this.addGroup(pb.OrderType.FOLLOW, checkFields("follow", fields), {
      ids,
      targets,
      points,
    });
  }

  /** Each agent walks until it is at least its distance from its target. */
  flee(ids: Column, targets: Column, distances: Column, fields: Optional<"other"> = {}): this {
    return this.addGroup(pb.OrderType.FLEE, checkFields("other", fields), {
      ids,
      targets,
      distances,
    });
  }

  /** Each agent walks through its count of `points`. */
  walk(ids: Column, counts: Column, points: Column, fields: Optional<"walk"> = {}): this {
    return this.addGroup(pb.OrderType.WALK, checkFields("walk", fields), { ids, counts, points });
  }

  /** Each agent moves at its velocity until its next order, and slides along walls. */
  steer(ids: Column, velocities: Column, fields: Optional<"other"> = {}): this {
    return this.addGroup(pb.OrderType.STEER, checkFields("other", fields), {
      ids,
      points: velocities,
    });
  }

  /** Displaces each agent by its vector, as a dash or a knockback. */
  push(ids: Column, vectors: Column, durationsUs: Column, fields: Optional<"other"> = {}): this {
    const columns = { ids, points: vectors, durationsUs };
    return this.addGroup(pb.OrderType.PUSH, checkFields("other", fields), columns);
  }

  setSpeeds(ids: Column, speeds: Column): this {
    return this.addGroup(pb.OrderType.SPEED, { ids, speeds });
  }

  stop(ids: Column): this {
    return this.addGroup(pb.OrderType.STOP, { ids });
  }

  remove(ids: Column): this {
    return this.addGroup(pb.OrderType.REMOVE, { ids });
  }

  /** `cover` is WALL or LOW. */
  putObstacles(ids: Column, areas: readonly Fields<pb.Area>[], cover: number = WALL): this {
    return this.addGroup(pb.OrderType.PUT_OBSTACLE, { ids, areas, terrain: cover });
  }

  removeObstacles(ids: Column): this {
    return this.addGroup(pb.OrderType.REMOVE_OBSTACLE, { ids });
  }

  setCells(areas: readonly Fields<pb.Area>[], terrain: number): this {
    return this.addGroup(pb.OrderType.SET_CELLS, { areas, terrain });
  }

  /** Joins each point of `entries` to its point of `exits`. */
  putLinks(
    ids: Column,
    entries: Column,
    exits: Column,
    costs: Column,
    fields: Optional<"putLinks"> = {},
  ): this {
    const columns = { ids, points: entries, exits, costs };
    return this.addGroup(pb.OrderType.PUT_LINK, checkFields("putLinks", fields), columns);
  }

  removeLinks(ids: Column): this {
    return this.addGroup(pb.OrderType.REMOVE_LINK, { ids });
  }
}
