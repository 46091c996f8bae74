export const PANEL_WIDTH = 336;
