// The designers' page. Its parts meet in state.js.
import { startAddress } from './address.js';
import { find } from './dom.js';
import { startDownloads } from './download.js';
import { startFeed } from './feed.js';
import { startHistory } from './history.js';
import { startKeys } from './keys.js';
import { startLayers } from './layers.js';
import { startOverlays } from './overlays.js';
import { startPalette } from './palette.js';
import { startPicture } from './picture.js';
import { startPlay } from './play.js';
import { startPolling } from './poll.js';
import { startReadout } from './readout.js';
import { startSketches } from './sketch.js';
import { startStrokes } from './strokes.js';
import { startToken } from './token.js';
import { startTools } from './tools.js';
import { startUpload } from './upload.js';
import { startViewer } from './viewer.js';
import { startZoneActions } from './zone-actions.js';
import { startZones } from './zones.js';

// These react to a new zone in this order: the panels take their room, the map measures what is
// left, the address places the view, and only then are pictures fetched for it.
startFeed();
startZones();
startLayers();
startViewer();
startAddress();
startPicture();

startOverlays();
startPalette();
startSketches();
startTools();
startStrokes();
startReadout();
startHistory();
startZoneActions();
startUpload();
startDownloads();
startPlay();
startToken();
startKeys();
find('#help').onclick = () => find('#help-dialog', HTMLDialogElement).showModal();

startPolling();
