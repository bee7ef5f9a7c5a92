// The designers' page. Its parts meet in state.js.
import { startAddress } from './address.js';
import { startBrush } from './brush.js';
import { startCells } from './cells.js';
import { startCursor } from './cursor.js';
import { find } from './dom.js';
import { startDownloads } from './download.js';
import { startDrafts } from './drafts.js';
import { startFeed } from './feed.js';
import { startHand } from './hand.js';
import { startHistory } from './history.js';
import { startKeys } from './keys.js';
import { startLayers } from './layers.js';
import { startObjects } from './objects.js';
import { startOutbox } from './outbox.js';
import { startOverlays } from './overlays.js';
import { startPalette } from './palette.js';
import { startPanels } from './panels.js';
import { startPicture } from './picture.js';
import { startPlay } from './play.js';
import { startPointer } from './pointer.js';
import { startPolling } from './poll.js';
import { startReadout } from './readout.js';
import { startReview } from './review.js';
import { startSelection } from './selection.js';
import { startSprites } from './sprites.js';
import { startToken } from './token.js';
import { startTurns } from './turns.js';
import { startUndo } from './undo.js';
import { startUpload } from './upload.js';
import { startViewer } from './viewer.js';
import { startZoneActions } from './zone-actions.js';
import { startZones } from './zones.js';

// These react to a new zone in this order: what was known of the last one goes, the panels take
// their room, the map measures what is left, the address places the view, and only then are
// pictures fetched for it.
startCells();
startSprites();
startFeed();
startZones();
startLayers();
startDrafts();
startViewer();
startReview();
startAddress();
startPicture();

startPanels();
startOverlays();
startPalette();
startBrush();
startHand();
startPointer();
startCursor();
startSelection();
startOutbox();
startUndo();
startReadout();
startHistory();
startObjects();
startZoneActions();
startUpload();
startDownloads();
startPlay();
startToken();
startKeys();
find('#help').onclick = () => find('#help-dialog', HTMLDialogElement).showModal();

startTurns();
startPolling();
