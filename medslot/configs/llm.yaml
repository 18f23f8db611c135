# A language model on your own OpenAI-compatible server. Nothing is learnt: training only measures it on dev.
model: llm
# Both are needed, such as url=http://localhost:8000/v1 name=my-model. A key comes from MEDSLOT_LLM_KEY.
url: null
name: null
