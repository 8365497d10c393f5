/** `toolwright/testing`: test tools and agents with no provider. */
export {
  type RecordedRequest,
  type ScriptedCall,
  type ScriptedModel,
  type ScriptedTurn,
  scriptedModel,
} from "./scripted-model.ts";
export { testContext } from "./test-context.ts";
