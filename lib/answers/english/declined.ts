/** Why a question gets no answer. Names in the message are in backticks. */
export class Declined extends Error {}
