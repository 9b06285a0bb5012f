// Things that can be drawn in a minute.

import { randomChoice } from "../rooms/math.js";
import { readSaved, tabStorage } from "../rooms/storage.js";

const WORDS = `
  anchor, ant, apple, arrow, axe, backpack, balloon, banana, basket, bathtub, beach, beard, bed, bee,
  bell, bicycle, bone, book, boot, bottle, bridge, broom, bucket, bus, butterfly, cactus, cake, camel,
  camera, candle, carrot, castle, cat, chair, cheese, cherry, chimney, clock, cloud, clown, comb, crab,
  crocodile, crown, dinosaur, door, dragon, drum, duck, ear, egg, elephant, envelope, feather, fence,
  fish, flag, flower, fork, fountain, frog, ghost, giraffe, glove, guitar, hammer, hat, hedgehog,
  helicopter, hot dog, hourglass, house, ice cream, igloo, island, jellyfish, kangaroo, key, kite,
  ladder, lamp, leaf, lemon, lighthouse, lightning, lion, magnet, mermaid, moon, mountain, mouse,
  mushroom, nest, octopus, owl, palm tree, parachute, pear, pencil, penguin, piano, pig, pineapple,
  pirate, pizza, pyramid, rabbit, rainbow, ring, robot, rocket, saw, scarf, scissors, shark, sheep,
  shoe, skateboard, skeleton, snail, snake, snowman, sock, spider, spoon, stairs, star, strawberry,
  submarine, sun, swing, sword, teapot, telescope, tent, toothbrush, tornado, tractor, traffic light,
  train, tree, trophy, trumpet, turtle, umbrella, unicorn, volcano, waterfall, whale, wheel, windmill,
  window, witch, zebra
`
  .split(",")
  .map((word) => word.trim());

const KEY = "sketch words";
const REMEMBERED = 50;

/**
 * The same word for as long as the round lasts, also after a reload.
 * @param {string} round
 * @returns {string}
 */
export function secretWord(round) {
  const kept = readSaved(KEY) ?? { recent: [] };
  if (kept.round === round) return kept.recent[0];
  const word = randomChoice(WORDS.filter((each) => !kept.recent.includes(each)));
  const recent = [word, ...kept.recent].slice(0, REMEMBERED);
  tabStorage.setItem(KEY, JSON.stringify({ round, recent }));
  return word;
}
