import { apiImporter } from '../../chat/api-importer';

export default apiImporter('openai-responses', 'OpenAI Responses');
