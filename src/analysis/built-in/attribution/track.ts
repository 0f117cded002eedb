import type { Pair } from './study.js';

/** One quantity on each side, and in each bucket of both. */
export interface Line {
  readonly sides: Pair<number>;
  readonly buckets: readonly number[];
}

/** A member or the whole, as floating point. Only a ratio has a bottom. */
export interface Track {
  readonly top: Line;
  readonly bottom?: Line;
  /** The sizes of its parts before, added up whatever their signs: revenue plus cost, for a profit. */
  readonly volume: number;
}

export function without(whole: Track, member: Track): Track {
  return joined(whole, member, -1);
}

export function together(members: readonly Track[]): Track {
  return members.reduce((total, member) => joined(total, member, 1));
}

export function combined(line: Line, other: Line, factor: number): Line {
  return {
    sides: [line.sides[0] + factor * other.sides[0], line.sides[1] + factor * other.sides[1]],
    buckets: line.buckets.map((value, index) => value + factor * (other.buckets[index] ?? 0)),
  };
}

export function scaled(line: Line, factor: number): Line {
  return combined(line, line, factor - 1);
}

function joined(track: Track, other: Track, sign: number): Track {
  return {
    top: combined(track.top, other.top, sign),
    bottom: track.bottom && other.bottom && combined(track.bottom, other.bottom, sign),
    volume: track.volume + sign * other.volume,
  };
}
