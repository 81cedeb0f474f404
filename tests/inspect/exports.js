// Made-up exports and logs, shaped like real ones. Each knows the right format of every number in it.

import { seededBelow } from "./support.js";

export const NOW = Date.UTC(2026, 11, 25, 17);
const DAY_MS = 86_400_000;
const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

export function world(seed) {
  const below = seededBelow(seed);
  const pick = (...items) => items[below(items.length)];
  const bits = (count) =>
    (count === 0 ? 0n : (bits(Math.max(0, count - 16)) << 16n) | BigInt(below(2 ** Math.min(16, count)))) %
    2n ** BigInt(count);
  const between = (from, to) =>
    Date.UTC(from, 0) + below((Math.min(NOW, Date.UTC(to, 0)) - Date.UTC(from, 0)) / 1000) * 1000 + below(1000);
  /** From each ID to its format, or to null for one that must get no date. */
  const truth = new Map();
  const known = (format, id) => truth.set(`${id}`, format) && `${id}`;
  const snowflake = (epoch, unixMs, site, machine, sequence) =>
    (BigInt(unixMs - epoch) << 22n) | BigInt((site << 17) | (machine << 12) | sequence);

  const tweet = (unixMs = between(2011, 2027)) => {
    const site = unixMs < Date.UTC(2013, 8) ? 1 : unixMs < Date.UTC(2015, 3) ? pick(1, 4, 4) : pick(10, 10, 11, 13);
    return known(
      "twitter",
      snowflake(1288834974657, unixMs, site, below(site < 10 ? 9 : 32), pick(0, 0, 0, 1, 1, 2, below(8))),
    );
  };
  const discord = (unixMs = between(2016, 2027)) =>
    known(
      "discord",
      snowflake(1420070400000, unixMs, below(3), pick(0, 0, 0, 0, below(4)), pick(0, 1, 10, below(140))),
    );
  const instagram = (unixMs = between(2016, 2027)) =>
    known("instagram", (BigInt(unixMs - 1314220021721) << 23n) | bits(23));
  const tiktok = (unixMs = between(2019, 2027)) =>
    known("tiktok", (BigInt(Math.floor(unixMs / 1000)) << 32n) | bits(32));
  const mastodon = (unixMs = between(2018, 2027)) => known("mastodon", (BigInt(unixMs) << 16n) | bits(16));
  const own = (unixMs, node = below(4)) => known("default", snowflake(1704067200000, unixMs, 0, node, pick(0, 0, 1)));
  const shortcode = (id) =>
    Array.from({ length: 11 }, (_, at) => BASE64[Number((BigInt(id) >> BigInt(60 - 6 * at)) & 63n)]).join("");
  const undated = (number) => known(null, number);

  const chatter = () =>
    pick(
      () => "good morning",
      () => "Follow me on Instagram",
      () => "join our Discord, or find us on Twitter",
      () => "TikTok and Facebook and LinkedIn",
      () => `https://twitter.com/a/status/${tweet()}`,
      () => `look https://x.com/a/status/${tweet()} https://t.co/Ab3dEf9hIj`,
      () => `https://www.instagram.com/p/${shortcode(instagram())}/`,
      () => `https://www.tiktok.com/@a/video/${tiktok()}`,
      () => `hello <@${discord()}>`,
    )();
  return {
    below,
    pick,
    bits,
    between,
    truth,
    tweet,
    discord,
    instagram,
    tiktok,
    mastodon,
    own,
    shortcode,
    undated,
    chatter,
  };
}

const rows = (count, row) => Array.from({ length: count }, (_, index) => row(index)).join("\n");
const iso = (unixMs) => new Date(unixMs).toISOString();
const times = (count, draw) => Array.from({ length: count }, draw).sort((a, b) => a - b);

function twitterTime(unixMs) {
  const [weekday, day, month, year, clock] = new Date(unixMs).toUTCString().replace(",", "").split(" ");
  return `${weekday} ${month} ${day} ${clock} +0000 ${year}`;
}

/** @type {Record<string, (made: ReturnType<typeof world>) => string>} */
export const EXPORTS = {
  "a column of tweet IDs, oldest first": (w) =>
    times(30_000, () => w.between(2011, 2018))
      .map(w.tweet)
      .join("\n"),
  "a quoted column of tweet IDs, newest first": (w) =>
    times(5000, () => w.between(2011, 2027))
      .reverse()
      .map((time) => `"${w.tweet(time)}"`)
      .join("\r\n"),
  "a column of tweet IDs from before 2014": (w) => rows(2000, () => w.tweet(w.between(2011, 2014))),
  "tweet IDs on one line": (w) => rows(2000, () => w.tweet(w.between(2011, 2020))).replaceAll("\n", ","),
  "a column of Discord IDs from before 2018": (w) => rows(2000, () => w.discord(w.between(2016, 2018))),
  "a column of Instagram IDs": (w) => rows(2000, () => w.instagram()),
  "a column of TikTok IDs": (w) => rows(2000, () => w.tiktok()),
  "a column of Mastodon IDs": (w) => rows(2000, () => w.mastodon()),
  "a list under a heading": (w) => `IDs sorted by date\n${rows(500, () => w.tweet(w.between(2018, 2024)))}`,
  "tweets in CSV": (w) => `id;text;likes\n${rows(5000, () => `${w.tweet()};${w.chatter()};${w.below(99)}`)}`,
  "tweets in CSV without heads": (w) =>
    rows(3000, () => `${w.tweet()},"${w.chatter()}",${w.tweet(w.between(2016, 2020))}`),
  "tweets whose cells hold line breaks": (w) =>
    `text,id\n${rows(3000, () => `"${w.chatter()}\n${w.chatter()}",${w.tweet()}`)}`,
  "tweets in JSON lines": (w) =>
    rows(3000, () => {
      const time = w.between(2011, 2015);
      return JSON.stringify({
        text: w.chatter(),
        created_at: twitterTime(time),
        id_str: w.tweet(time),
        in_reply_to_status_id_str: w.tweet(time - w.below(DAY_MS)),
      });
    }),
  "tweets in indented JSON": (w) =>
    JSON.stringify(
      Array.from({ length: 2000 }, () => ({ full_text: w.chatter(), id_str: w.tweet(w.between(2011, 2019)) })),
      null,
      2,
    ),
  "a Discord chat in CSV": (w) => {
    const authors = Array.from({ length: 40 }, () => w.discord(w.between(2016, 2019)));
    const row = () => `"${w.pick(...authors)}","ann#0001","01-Jul-19 07:${10 + w.below(50)} AM","${w.chatter()}","",""`;
    return `AuthorID,Author,Date,Content,Attachments,Reactions\n${rows(5000, row)}`;
  },
  "a Discord chat in JSON": (w) => {
    const authors = Array.from({ length: 5 }, () => w.discord(w.between(2016, 2017)));
    const message = (time) => ({
      id: w.discord(time),
      timestamp: iso(time),
      content: w.chatter(),
      author: { id: w.pick(...authors) },
    });
    return JSON.stringify(times(3000, () => w.between(2017, 2018)).map(message));
  },
  "Instagram posts and their comments": (w) => {
    const row = () => {
      const id = w.instagram();
      const comment = w.undated(17_840_000_000_000_000n + (w.bits(60) % 600_000_000_000_000n));
      return `${id},https://www.instagram.com/p/${w.shortcode(id)}/,${comment},"${w.chatter()}"`;
    };
    return `pk,post_url,comment_id,text\n${rows(1000, row)}`;
  },
  "a log of one's own orders": (w) => {
    const line = (time) =>
      `${iso(time + 3)} INFO order ${w.pick("created:", "paid:", "shipped")} ${w.own(time)} ${w.chatter()}`;
    return times(3000, () => w.between(2025, 2026))
      .map(line)
      .join("\n");
  },
  "a log of one node, with no times": (w) =>
    times(1000, () => NOW - 40 * DAY_MS + w.below(DAY_MS))
      .map((time) => `order created: ${w.own(time, 5)}`)
      .join("\n"),
  "a column of tweet IDs and Discord IDs, shuffled": (w) =>
    rows(3000, () => (w.below(2) ? w.tweet(w.between(2016, 2025)) : w.discord(w.between(2020, 2026)))),
  "a log of 32 nodes over years, with no times": (w) =>
    rows(3000, () => `order created: ${w.own(w.between(2025, 2027), w.below(32))}`),
  "a log of IDs in the layout of X, which could be times": (w) =>
    rows(1000, () => `INFO order created: ${w.tweet(w.between(2020, 2024))}`),
};

const facebook = (w) => w.undated(w.pick(10_150_000_000_000_000n, 122_100_000_000_000_000n, 10n ** 15n) + w.bits(46));

/** Texts in which no bare number holds a time. */
export const NOISE = {
  "a storage log of signed numbers": (w) =>
    rows(5000, (at) => {
      const block = `blk_${w.pick("", "-")}${w.undated(w.bits(63))}`;
      return `081109 2035${10 + (at % 50)} INFO dfs.DataNode: ${w.pick("Receiving block ", "Deleting /data/subdir5/")}${block} ${w.chatter()}`;
    }),
  ...Object.fromEntries(
    [58, 60, 61, 62, 63, 64].map((bits) => [
      `a column of ${bits} random bits`,
      (w) => rows(3000, () => w.undated(w.bits(bits))),
    ]),
  ),
  "18 random digits under an ID's key": (w) =>
    rows(3000, () =>
      JSON.stringify({ text: w.chatter(), id: w.undated(10n ** 17n + (w.bits(70) % (9n * 10n ** 17n))) }),
    ),
  "random numbers, each after another word": (w) =>
    rows(
      3000,
      () => `${Array.from({ length: 6 }, () => w.pick(..."bcfghjkqrvwxz")).join("")} ${w.undated(w.bits(63))}`,
    ),
  "random numbers in hexadecimal": (w) => rows(3000, () => `at 0x${BigInt(w.undated(w.bits(64))).toString(16)} failed`),
  "a log of nanoseconds with no key": (w) =>
    rows(3000, (at) => `${w.undated(BigInt(NOW - DAY_MS + at * 50) * 1_000_000n + w.bits(19))} GET /`),
  "nanoseconds of several years": (w) =>
    rows(3000, () => w.undated(BigInt(w.between(2021, 2025)) * 1_000_000n + w.bits(19))),
  ".NET ticks": (w) =>
    rows(3000, () => w.undated(BigInt(w.between(2021, 2025) + 62135596800000) * 10_000n + w.bits(13))),
  "random numbers beside tweet IDs": (w) =>
    `tweet_id,token\n${rows(3000, () => `${w.tweet()},${w.undated(w.bits(60))}`)}`,
  "random numbers, a few under each of many keys": (w) =>
    rows(
      3000,
      (at) => `${[...(at % 600).toString(5)].map((digit) => "bcfgk"[digit]).join("")}=${w.undated(w.bits(63))}`,
    ),
  "a Facebook export": (w) => {
    const row = () => {
      const post = facebook(w);
      return `https://www.facebook.com/a/posts/${post},${post},${w.undated(10n ** 14n + w.bits(35))},${facebook(w)},"${w.chatter()}"`;
    };
    return `url,post_id,user_id,comment_id,text\n${rows(2000, row)}`;
  },
  "a Facebook export without links": (w) => `id,text\n${rows(2000, () => `${facebook(w)},${w.chatter()}`)}`,
  "Steam accounts": (w) => `id\n${rows(2000, () => w.undated(76_561_197_960_265_728n + w.bits(30)))}`,
};
