import { type Config, wordsOf } from '../config/config';
import { glyphsFor } from '../look/glyphs';
import { drawMeter } from '../look/meter';
import { joinText } from '../look/pieces';
import { rulerFor } from '../look/width';
import type { Tools } from '../segments/segment';

const METER_CELLS = 8;

export function toolsFor(config: Config): Tools {
  const glyphs = glyphsFor(config.glyphs);
  return {
    ...rulerFor(config),
    glyphs,
    words: wordsOf(config),
    meter: (share, mark) => drawMeter(config, METER_CELLS, share, mark),
    list: (...parts) => joinText(glyphs.dot, parts),
  };
}
