/** Where the user has put the coins. Whether the rules allow it is for the library to say. */

import type { Description, Loads, RoundView } from "../../generated/oddcoin";

/** So many of a coin lie in a zone: a verdict's tray, or a pan as {@link panZone} numbers it. */
interface Pile {
  zone: number;
  coin: number;
  count: number;
}

/** In the order of the coins. */
export type Placement = readonly Pile[];

/** One coin's move. A missing zone is the table. */
export interface Shift {
  coin: number;
  from?: number;
  to?: number;
}

/** Each scale has so many zones, which is more than it can have pans. */
const ZONES_A_SCALE = 10;

export function panZone(scale: number, side: number): number {
  return ZONES_A_SCALE * scale + side;
}

export function scaleOf(zone: number): number {
  return Math.floor(zone / ZONES_A_SCALE);
}

export function sideOf(zone: number): number {
  return zone % ZONES_A_SCALE;
}

export function ofRound({ weighings }: RoundView): Placement {
  return weighings.flatMap(({ scale, pans }) =>
    pans.flatMap(({ coins = [] }, side) =>
      coins.map(({ coin, count }) => ({ zone: panZone(scale, side), coin: coin.position, count })),
    ),
  );
}

export function asLoads(placement: Placement, { scales, pans }: Description): Loads {
  return Array.from({ length: scales }, (_, scale) =>
    Array.from({ length: pans }, (_, side) =>
      pilesIn(placement, panZone(scale, side)).map(({ coin, count }) => [coin, count]),
    ),
  );
}

/** The scales that have coins on them, in their order. */
export function scalesOf(placement: Placement): number[] {
  return [...new Set(placement.map(({ zone }) => scaleOf(zone)))].sort((a, b) => a - b);
}

/** The load of one scale, moved to another. */
export function onScale(placement: Placement, scale: number): Placement {
  return placement.map((pile) => ({ ...pile, zone: panZone(scale, sideOf(pile.zone)) }));
}

export function pilesIn(placement: Placement, zone: number): Placement {
  return placement.filter((pile) => pile.zone === zone);
}

export function pilesOf(placement: Placement, coin: number): Placement {
  return placement.filter((pile) => pile.coin === coin);
}

export function countOf(placement: Placement, zone: number, coin: number): number {
  return placement.find((pile) => pile.zone === zone && pile.coin === coin)?.count ?? 0;
}

export function withPile(placement: Placement, pile: Pile): Placement {
  const others = placement.filter(({ zone, coin }) => zone !== pile.zone || coin !== pile.coin);
  return pile.count > 0 ? [...others, pile].sort((a, b) => a.coin - b.coin) : others;
}

/** Once all `take` of a coin are out, the next one comes from another zone, not the table. */
export function shifted(placement: Placement, { coin, from, to }: Shift, take: number): Placement {
  const piles = pilesOf(placement, coin);
  const out = piles.reduce((sum, { count }) => sum + count, 0);
  if (from === undefined && to !== undefined && out >= take) {
    from = piles.find(({ zone }) => zone !== to)?.zone ?? to;
  }
  const add = (before: Placement, zone: number | undefined, more: number) =>
    zone === undefined
      ? before
      : withPile(before, { zone, coin, count: countOf(before, zone, coin) + more });
  return add(add(placement, from, -1), to, 1);
}
