import { apiImporter } from '../../chat/api-importer';

export default apiImporter('openai-chat', 'OpenAI Chat');
