"""One sentence on what a tensor, a block or a stage does."""

import re

from ...model.inventory import Tensor
from .guessed_sites import site_of
from .structure import Stage

TENSORS = {
    "lora.a": "Trained. It narrows the frozen matrix’s input to as few numbers as the rank.",
    "lora.b": "Trained. It widens those few numbers again, to be added to the frozen matrix’s "
    "output.",
    "lora.magnitude": "Trained. DoRA sets the length of each output’s weights apart from their "
    "direction.",
    "lora.copy": "Trained whole. PEFT keeps the frozen original beside it, and counts both.",
    "embedding.tokens": "Holds one row of numbers for each token; reading a token is looking up "
    "its row.",
    "embedding.positions": "Holds a learned row for each position, added to whatever stands "
    "there so that the model knows the order.",
    "embedding.types": "Holds a row for each segment, added to a token to say which of the "
    "input’s texts it is from.",
    "embedding.sinusoids": "Holds a row of sines and cosines for each position. They are never "
    "trained, but are stored as parameters.",
    "embedding.relative": "Holds a row for each distance between two tokens, which every layer’s "
    "attention takes into its scores.",
    "embedding.tasks": "Holds a row for each kind of task, added to every token of a text.",
    "embedding.languages": "Holds a row for each language, added to every token of a text.",
    "embedding.sounds": "Holds a row for each way that a character can be pronounced.",
    "embedding.shapes": "Holds a row for each way that a character can be drawn.",
    "embedding.mask": "Stands in for the token that is being predicted.",
    "embedding.image_end": "Stands in for the row of the token that ends an image.",
    "neighbours": "Blends each token’s embedding with its neighbours’, to be added to the first "
    "layer’s result.",
    "languages.down": "Holds a matrix for each language, which narrows a token in that language.",
    "languages.up": "Holds a matrix for each language, which widens the narrowed token again.",
    "attention.position_key": "Makes a key from each distance between two tokens, for queries to "
    "be matched against.",
    "attention.position_query": "Makes a query from each distance between two tokens, to be "
    "matched against keys.",
    "attention.offsets": "Shifts each query before it is matched with tokens, with distances and "
    "with segments.",
    "attention.segments": "Holds one key for a token of the same segment, and one for any other.",
    "head.replaced": "Scores how likely each token is to have been swapped for another.",
    "head.up": "Turns each final vector into the features of the head’s own network.",
    "head.down": "Turns the head’s features back into one vector for each token.",
    "embedding.per_layer": "Holds a small extra embedding of each token for every layer, looked "
    "up rather than computed.",
    "embedding.projection": "Widens the narrow embeddings to the width of the layers.",
    "embedding.project_in": "Resizes the embeddings to the width of the layers.",
    "embedding.project_out": "Resizes the last layer’s output to the width of the token table.",
    "inputs.projection": "Turns a token’s embedding into a small extra input for every layer.",
    "input.gate": "Decides from the token’s state how much of this layer’s extra input to let in.",
    "input.output": "Widens this layer’s extra input, to be added to the token’s state.",
    "distances": "Holds, for each head and each range of distances between two tokens, a number "
    "that is added to their attention score.",
    "attention.query": "Makes each token’s queries: what each head is looking for in other tokens.",
    "attention.key": "Makes each token’s keys, which queries are matched against to decide who "
    "attends to it.",
    "attention.value": "Makes each token’s values: what it hands to the tokens that attend to it.",
    "attention.qkv": "Makes three things at once for each token: queries (what it looks for), "
    "keys (what it is found by) and values (what it hands on).",
    "attention.output": "Combines what all the heads gathered into one update to the token.",
    "attention.gate": "Decides, token by token, how much of what each head gathered gets through.",
    "attention.query_latent": "Squeezes a token into a narrow latent, from which its queries are "
    "made.",
    "attention.kv_latent": "Squeezes a token into the narrow latent that is cached in place of "
    "its keys and values.",
    "attention.key_value": "Makes the keys that queries are matched against and the values that "
    "are handed on, in one step.",
    "attention.output_latent": "Narrows what each group of heads gathered, so that the output "
    "matrix can be smaller.",
    "attention.lambda": "Sets how much of one head’s attention is taken away from its partner’s, "
    "to cancel noise.",
    "attention.sinks": "Gives each head a score for attending to nothing, so that it can ignore "
    "every token.",
    "attention.distance": "Turns the distance between two moments of sound into a term of their "
    "attention score.",
    "attention.scale": "Scales each of a query’s numbers before it is matched with keys.",
    "attention.sharpness": "Gives each head two numbers that set how its scores sharpen as the "
    "text grows longer.",
    "attention.distance_query": "Makes, for each head, the few numbers that say which distances "
    "this token favours.",
    "attention.distance_table": "Holds a column for each distance between two tokens, from which a "
    "term of their attention score is made.",
    "attention.filters": "Adjusts to each token the short filters that blend its keys and values "
    "with those before it.",
    "rotary.scale": "Speeds up or slows down each of the rotations that say where a token stands.",
    "attention.mask": "Works out from a token’s values how much every later token should attend to "
    "it.",
    "attention.mask_scale": "Sets, for each head, how strongly the learned mask counts.",
    "attention.delayed_value": "Makes the half of a token’s values that is handed to the token "
    "after it.",
    "attention.switch": "One number that sets how much of this attention’s result is added.",
    "cross.attention.query": "Makes the queries with which each token searches the encoded input.",
    "cross.attention.key": "Makes keys from the encoded input, for the tokens’ queries to match.",
    "cross.attention.value": "Makes values from the encoded input: what a token takes from it.",
    "cross.attention.output": "Combines what the heads took from the encoded input into one "
    "update to the token.",
    "indexer.query": "Makes the cheap queries that pick which earlier tokens get full attention.",
    "indexer.key": "Makes the cheap keys by which a token is picked for full attention.",
    "indexer.mix": "Weighs the indexer’s heads into one score for each earlier token.",
    "compressor.key_value": "Makes the entries that are pooled, so that several tokens share one "
    "in the cache.",
    "compressor.gate": "Decides how much each token counts in the entry that it is pooled into.",
    "compressor.position_bias": "Adjusts how much a token counts by its place among those pooled.",
    "ffn.up": "Turns each token’s vector into the network’s inner features, one for each pattern "
    "that it has learned to detect.",
    "ffn.gate": "Decides how much of each of the up matrix’s features gets through.",
    "ffn.activation": "Sets the curve of the activation, which most models leave fixed.",
    "ffn.down": "Turns the inner features that fired back into one vector, the network’s result.",
    "ffn.output_gate": "One number that sets how much of this network’s result is added.",
    "shared.ffn.up": "Makes the features of the shared expert, which every token goes through.",
    "shared.ffn.gate": "Decides how much of each of the shared expert’s features gets through.",
    "shared.ffn.down": "Turns the shared expert’s features into an update for every token.",
    "shared.mix": "Decides how much of the shared expert’s result each token takes.",
    "router": "Scores every expert for a token, which then goes only to those that score highest.",
    "router.input_scale": "Scales each of a token’s numbers before the router scores the experts.",
    "router.expert_scale": "Scales the weight given to each expert once it is chosen.",
    "experts.up": "Holds a matrix for each expert, which makes that expert’s features from the "
    "tokens sent to it.",
    "experts.gate": "Holds a matrix for each expert, which decides how much of each of its "
    "features gets through.",
    "experts.down": "Holds a matrix for each expert, which turns its features into an update for "
    "the token.",
    "router.keys": "Scores two short lists of keys; each pair of keys, one from each, is an "
    "expert.",
    "router.network": "One step of the small network that scores the experts for a token.",
    "router.carry": "Sets how much of the previous layer’s routing state is added to this one’s.",
    "norm_gate.down": "Narrows a normed token, on the way to the gate that damps its numbers.",
    "norm_gate.up": "Decides how much of each of a normed token’s numbers gets through.",
    "residual.scale": "Scales each of a token’s numbers where a result joins the residual stream.",
    "residual.gate": "Sets, for each of a token’s numbers, how far this block’s result moves it.",
    "feature_scale": "Scales each output of a matrix whose weights are kept at a fixed length.",
    "offset": "Adds a learned number to each of a token’s numbers, whatever the token.",
    "first_state": "The vector that the fast stack’s state starts from, for every token.",
    "backbone.input": "Turns the larger model’s state and its last token into this model’s input.",
    "backbone.output": "Turns this model’s last vector into a guess at the larger model’s next "
    "state.",
    "patch_resize": "Resizes a patch of bytes for the stack that reads it next.",
    "embedding.hashes": "Holds rows for short runs of bytes, found by hashing and added to each "
    "byte.",
    "latent.down": "Narrows a token before it goes to the experts, so that they can be smaller.",
    "latent.up": "Widens what the experts return to the model’s width again.",
    "streams": "Works out how to mix the parallel streams that carry each token between layers.",
    "altup.input": "Makes the extra streams from a token’s embedding.",
    "altup.output": "Turns the extra streams back into vectors that are averaged with the main "
    "one.",
    "altup.router": "Sums up the main stream in the few numbers that steer how the streams are "
    "mixed.",
    "altup.prediction": "Works out how to mix the streams into a guess at what this layer will "
    "make of each.",
    "altup.correction": "Works out how much of the layer’s real result corrects each stream’s "
    "guess.",
    "altup.scale": "Scales the corrected main stream before it gates the per-layer input.",
    "laurel.down": "Narrows a token for a cheap learned path that goes around attention.",
    "laurel.up": "Widens the cheap path around attention, to be added to its result.",
    "residual_query": "A learned query, which weighs what earlier blocks wrote into this block’s "
    "input.",
    "messages.down": "Narrows a block’s input and the last pass’s message, for the two gates that "
    "follow.",
    "messages.forget": "Decides how much of a block’s own input is kept on a later pass of the "
    "loop.",
    "messages.admit": "Decides how much of the last pass’s message joins a block’s input.",
    "streams.scale": "Sets how strongly the mixing of the streams depends on the token.",
    "streams.down": "Squeezes all the streams into a latent, to work out how much of each to read.",
    "streams.up": "Decides how much of each stream’s numbers goes into the next block.",
    "streams.write": "Decides how much of the block’s result is added to each stream.",
    "embedding.ngrams": "Holds rows for runs of the last few tokens, found by hashing: a token "
    "looks up one row in each table.",
    "ngrams.key": "Makes from the n-grams’ rows a key for each stream, which decides how much of "
    "them it takes.",
    "ngrams.value": "Turns the n-grams’ rows into what is added to the streams.",
    "ngrams.conv": "Gives each channel a short filter, which blends in what earlier tokens took.",
    "shared_adapter.down": "Narrows the shared block’s input, for a correction that is this "
    "layer’s own.",
    "shared_adapter.up": "Widens this layer’s correction, to be added to a shared matrix’s result.",
    "shared_output": "Turns the shared block’s result into an addition to this layer’s input.",
    "mixer.write_gate": "Decides from each token how strongly to write it to the state.",
    "mixer.forget_gate": "Decides from each token how much of each part of the state to forget.",
    "mixer.latent": "Squeezes a token into a narrow latent, from which a gate is made.",
    "mixer.key_value": "Makes each token’s values, and the keys that weigh them in a running "
    "average.",
    "mixer.bonus": "Sets how much more the current token counts than those before it.",
    "mixer.shift": "Sets how much of the last token each of the mixer’s matrices sees.",
    "ffn.shift": "Sets how much of the last token each of the network’s matrices sees.",
    "ffn.receptance": "Decides how much of the network’s result gets through.",
    "mixer.input": "Expands each token into the signal that the mixer carries along the "
    "sequence, and what gates it.",
    "mixer.conv": "Gives each channel a short filter, which blends a token with the few before it.",
    "mixer.selection": "Works out from each token how far to step, what to write to the state and "
    "what to read from it.",
    "mixer.step": "Sets each channel’s step size: how much a token changes its state.",
    "mixer.decay": "Sets how fast each part of the running state fades.",
    "mixer.skip": "Sets how much of the input goes straight past the state to the output.",
    "mixer.qkv": "Makes the keys and values that are written to a fixed-size memory, and the "
    "queries that read it.",
    "mixer.gate": "Decides how much of what was read from the memory gets through.",
    "mixer.rates": "Decides for each token and head how strongly to write, and how much to forget.",
    "mixer.output": "Turns the mixer’s result into an update of the model’s width.",
    "head": "Holds a row for each token; matching the final vector against every row scores each "
    "token.",
    "head.transform": "Reworks each final vector before it is matched against the vocabulary.",
    "head.pooler": "Turns the first token’s final vector into a summary of the whole input.",
    "head.classifier": "Turns a final vector into a score for each label.",
    "head.choice": "Turns the summary of one candidate answer into its score.",
    "head.spans": "Scores each token as the start and as the end of the answer.",
    "head.scale": "Scales each token’s score, since the rows of the output table have a fixed "
    "length.",
    "head.centroids": "Scores clusters of tokens, so that only the tokens in the best few need "
    "scoring.",
    "head.spare_bias": "A second copy of the output bias, which is kept but never used.",
    "patches": "Turns the pixels of each small patch of an image into one vector.",
    "positions": "Holds a row for each place in the image or the sound, added to what is there.",
    "class": "An extra learned token, which gathers a summary of the whole image.",
    "mask_token": "Stands in for the patches that are hidden while the tower is trained.",
    "result_scale": "Scales each number of this block’s result before it is added.",
    "newline": "A learned token that follows each row of an image’s patches.",
    "embedding.extra_tokens": "Holds a row for each token that marks out an image, which the model "
    "reads but never writes.",
    "third_convolution": "Slides over the second convolution’s output, halving it once more.",
    "kernels": "Slides over its input, making each output from the numbers in a short window.",
    "markers": "Holds a row for each token that marks out a sound or an image.",
    "frames": "Holds a row for each frame of a video, added to that frame’s patches.",
    "patch_distances": "Holds a row for each distance between two patches, which adjusts their "
    "attention score.",
    "codes": "Holds a row for each code of sound, as a token table does for text.",
    "code_head": "Scores each code of sound that could come next.",
    "speech.input": "Resizes what this part is given to the width of its layers.",
    "time_step": "Tells the diffusion model how much noise is left to remove.",
    "modulation": "Turns the diffusion step into scales and shifts, in place of a norm’s own.",
    "spectrogram": "Turns each final vector into a frame of a spectrogram.",
    "upsampling": "Stretches the signal in time, on its way from codes to samples of sound.",
    "snake": "Sets the frequency and strength of each channel’s periodic activation.",
    "patch_filters": "Gives each channel a small filter, which blends a patch with its neighbours.",
    "mel_levels": "Holds a row for each loudness of each band; a frame is the sum of its rows.",
    "codebook": "Holds a vector for each image token; a patch becomes the token nearest to it.",
    "conv1": "Slides along the spectrogram, turning each few frames of sound into a vector.",
    "conv2": "Slides along the first convolution’s output, halving the number of frames.",
    "first_convolution": "Slides over the spectrogram, halving it in time and in frequency.",
    "second_convolution": "Slides over the first convolution’s output, halving it again.",
    "audio.input": "Turns each shortened frame of sound into a vector of the tower’s width.",
    "audio.output": "Resizes the audio tower’s last vectors for the projector.",
    "convolution": "Gives each channel a short filter, which blends nearby moments of sound.",
    "convolution.input": "Makes the signal that the convolution filters, and its gate.",
    "convolution.output": "Turns the filtered signal into an update for each moment of sound.",
    "probe": "A learned query, which gathers all the patches into one summary of the image.",
    "table": "Holds a row for each way of cutting an image into tiles, to say where a tile lies.",
    "gate": "One number that sets how much of the tiles’ position table is added.",
    "merge": "Joins neighbouring patches into one, so that an image takes fewer tokens.",
    "projector": "Turns the tower’s vectors into ones that the language model can read as tokens.",
    "input": "The first step in turning the tower’s vectors into the language model’s.",
    "middle": "The middle step in turning the tower’s vectors into the language model’s.",
    "output": "The last step in turning the tower’s vectors into the language model’s.",
    "adapter.output": "Finishes reworking the merged patches, ready for the projector.",
}
"""By the `term` of a tensor's site."""

BIASES = {
    "head": "Adds a learned number to each token’s score, whatever the input.",
    "mixer.step": "Sets the step size that each part of the state starts from, whatever the token.",
    "router": "Adds a learned number to each expert’s score, whatever the token.",
}

ROLES = {
    "token_embedding": "Belongs to the tables that turn tokens into vectors.",
    "position_embedding": "Belongs to what tells the model where each token stands.",
    "attention": "Belongs to attention, in which tokens gather from one another.",
    "state_space": "Belongs to a mixer, which carries information along the sequence.",
    "ffn": "Belongs to a feed-forward network, which works on each token alone.",
    "experts": "Belongs to the experts, of which each token uses only those it is sent to.",
    "router": "Belongs to the router, which chooses the experts for each token.",
    "norm": "Belongs to a norm, which keeps a token’s numbers in a steady range.",
    "head": "Belongs to the head, which turns final vectors into predictions.",
    "tower": "Belongs to a tower, which turns images or sound into vectors.",
    "other": "Has a name that does not tell us what it does.",
}
"""For names that we do not know, such as a checkpoint's."""
BLOCKS = {
    "attention": "Attention lets each position gather from others.",
    "cross": "Cross-attention lets each token gather from the encoded input.",
    "mixer": "The mixer carries information along the sequence, in a state of fixed size.",
    "ffn": "The feed-forward network works on each position alone.",
    "ngrams": "This layer looks up the last few tokens together, and adds what it finds.",
    "borrowed": "This layer first runs a shared block, to which it adds these weights of its own.",
    "first": "The first of two feed-forward networks, each of which works on a frame alone.",
    "second": "The second of two feed-forward networks, each of which works on a frame alone.",
    "convolution": "The convolution blends each moment of sound with those just before it.",
    "experts": "Each expert is a feed-forward network, and the router picks some for each token.",
    "shared": "The shared expert is a feed-forward network that every token goes through.",
    "input": "This layer is given a small embedding of the token that is its own.",
    "rest": "What the layer has besides its main blocks.",
}


def of_tensor(tensor: Tensor) -> str:
    site = site_of(tensor)
    if norm := re.fullmatch(r"(?:.*: )?(.*), (scale|bias)", tensor.label):
        return _of_norm(norm[1].lower(), norm[2] == "bias")
    key = next((key for key in (f"{site.sublayer}.{site.term}", site.term) if key in TENSORS), None)
    if key is None:
        return ROLES[tensor.role]
    if site.kind != "bias":
        return TENSORS[key]
    owner = re.sub(r" bias(es)?$", "", tensor.label.rpartition(": ")[2]).lower()
    if tensor.role == "experts":
        return f"Adds a learned number to each output of the {owner} matrices, whatever the token."
    source = "convolution" if "conv" in key else "matrix"
    owner = "its" if "." in owner or source in owner else f"the {owner}"
    return BIASES.get(key, f"Adds a learned number to each output of {owner} {source}.")


def of_stage(stage: Stage) -> str:
    if stage.title == "Merger":
        return "A merger joins neighbouring patches, and resizes them for what reads them next."
    if stage.stacked:
        return "Each block of a layer reads the vectors that reach it, and adds its result to them."
    if stage.key == "embeddings":
        return "The model starts by turning each token into a vector of numbers."
    if stage.key == "unclassified":
        return "Their names do not tell us what these do, or where they stand."
    if stage.key == "head":
        return "The head turns the last vectors into the model’s answer."
    if stage.key.endswith(".in"):
        return "What prepares the input for these layers."
    return "What stands outside these layers, mostly to finish their output."


def _of_norm(label: str, is_bias: bool) -> str:
    if label.startswith(("before", "after", "in ", "on ")):
        where = label
    else:
        places = {"final": "after the last layer", "input norm": "on the way in"}
        where = places.get(label, "at this step")
    action = "shifts" if is_bias else "scales"
    return (
        f"The norm {where} brings a vector’s numbers to a steady size, and this then {action} "
        "each by a learned amount."
    )
