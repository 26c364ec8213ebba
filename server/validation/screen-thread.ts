// The body of a thread that screens one result.
import { parentPort, workerData } from 'node:worker_threads';
import { screen } from './screen.js';

parentPort?.postMessage(screen(workerData.unit, workerData.votes));
